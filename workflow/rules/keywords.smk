# Tokens, which the study and the release share, and keywords.


rule token_store:
    """Keep tagged reviews for as long as the tagger stays the same."""
    output:
        touch(directory(PRIVATE / "tokens")),
    priority: 30
    params:
        tagger=settings.keywords.tagger,
        code=code("_text"),
        script=script_hash("tag"),


rule tag:
    """Tag the reviews that are not stored yet."""
    input:
        corpus=PRIVATE / "{corpus}.parquet",
        store=rules.token_store.output,
    output:
        PRIVATE / "tagged/{corpus}.{shard}",
    log:
        LOGS / "tag.{corpus}.{shard}.log",
    benchmark:
        BENCHMARKS / "tag.{corpus}.{shard}.tsv"
    # One after the other, so that the second finds the blocks of the first.
    priority: lambda w: 20 if w.corpus == "corpus" else 19
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1500,
        runtime=60,
    params:
        tagger=settings.keywords.tagger,
        shards=settings.shards.tagging,
        code=code("_text"),
    script:
        "../../scripts/tag.py"


rule keywords:
    """Choose each review's keywords."""
    input:
        corpus=CORPUS,
        store=rules.token_store.output,
        tagged=tagged("corpus"),
    output:
        KEYWORDS,
    log:
        LOGS / "keywords.log",
    benchmark:
        BENCHMARKS / "keywords.tsv"
    priority: 20
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1500,
        runtime=10,
    params:
        max_per_review=settings.keywords.max_per_review,
        labels=lambda w: entry(w).label_set,
        code=code(*MEASURING),
    script:
        "../../scripts/keywords.py"
