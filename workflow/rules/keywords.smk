# Tokens and keywords.
#
# A `*_store` rule makes a folder that later jobs fill with finished pieces. Snakemake empties it when
# the store's own inputs or params change, so pieces outlive only the changes that cannot affect them.


rule token_store:
    """Keep tagged blocks for as long as the tagger stays the same."""
    output:
        directory(PRIVATE / "tokens"),
    log:
        LOGS / "token_store.log",
    benchmark:
        BENCHMARKS / "token_store.tsv"
    priority: 30
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=100,
        runtime=1,
    params:
        tagger=settings.keywords.tagger,
        code=plan.code("tag"),
    shell:
        "mkdir -p -- {output:q} 2> {log:q}"


rule tag:
    """Tag one share of the reviews, skipping the blocks that are stored."""
    input:
        corpus=CORPUS,
        store=rules.token_store.output,
    output:
        touch(PRIVATE / "tagged/{shard}"),
    log:
        LOGS / "tag.{shard}.log",
    benchmark:
        BENCHMARKS / "tag.{shard}.tsv"
    priority: 20
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1500,
        runtime=60,
    params:
        tagger=settings.keywords.tagger,
        shards=settings.shards.tagging,
    script:
        "../../scripts/tag.py"


rule keywords:
    """Choose each review's keywords, by both methods."""
    input:
        corpus=CORPUS,
        store=rules.token_store.output,
        tagged=expand(rules.tag.output, shard=range(settings.shards.tagging), allow_missing=True),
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
        labels=per_dataset(plan.labels),
        code=plan.code("keywords"),
    script:
        "../../scripts/keywords.py"
