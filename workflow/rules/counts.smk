# Word counts with and without noise, and how far they agree.

DRAWING = dict(
    rows=rows,
    noise=workspace.noise(),
    seed=count_seed,
    delta=delta,
    code=code(*MEASURING),
)


rule true_counts:
    """Count labels and words without noise."""
    input:
        KEYWORDS,
    output:
        labels=TABLES / "labels.csv",
        counts=TABLES / "true_counts.csv",
    log:
        LOGS / "true_counts.{method}.log",
    benchmark:
        BENCHMARKS / "true_counts.{method}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        rows=rows,
        code=code(*MEASURING),
    script:
        "../../scripts/true_counts.py"


rule draw_store:
    """Keep noisy counts for as long as only the grid changes."""
    input:
        KEYWORDS,
    output:
        touch(directory(PRIVATE / "{method}/draws")),
    params:
        **DRAWING,
        script=script_hash("noisy_counts"),


rule noisy_counts:
    """Draw noisy word counts."""
    input:
        keywords=KEYWORDS,
        store=rules.draw_store.output,
    output:
        PRIVATE / "{method}/draws.parquet",
    log:
        LOGS / "noisy_counts.{method}.log",
    benchmark:
        BENCHMARKS / "noisy_counts.{method}.tsv"
    priority: 15
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1500,
        runtime=30,
    params:
        **DRAWING,
        epsilons=count_grid,
        repetitions=settings.counts.repetitions,
    script:
        "../../scripts/noisy_counts.py"


rule overlap:
    """Compare the noisy top words with the true ones."""
    input:
        draws=rules.noisy_counts.output[0],
        truth=rules.true_counts.output.counts,
        labels=rules.true_counts.output.labels,
    output:
        overlap=TABLES / "overlap.csv",
        top_words=TABLES / "private_top_words.csv",
        as_in_article=TABLES / "tables.md",
    log:
        LOGS / "overlap.{method}.log",
    benchmark:
        BENCHMARKS / "overlap.{method}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        epsilons=count_grid,
        repetitions=settings.counts.repetitions,
        top_k=settings.counts.top_k,
        delta=delta,
        title=lambda w: workspace.title(w.dataset, "en"),
        code=code("_study"),
    script:
        "../../scripts/overlap.py"


rule parts:
    """Simulate whole releases, as `dptext plan` does."""
    input:
        corpus=CORPUS,
        store=rules.token_store.output,
        tagged=tagged("corpus"),
    output:
        trials=PRIVATE / "corrected/trials.parquet",
        parts=CORRECTED / "tables/parts.csv",
        terms=CORRECTED / "tables/terms.csv",
    log:
        LOGS / "parts.log",
    benchmark:
        BENCHMARKS / "parts.tsv"
    priority: 16
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        config=simulated_release,
        user_folder=user_folder,
        user_files=word_list_hashes,
        code=code(*MEASURING, "_plan", "_release"),
    script:
        "../../scripts/parts.py"


rule article_faults:
    """Measure how far the article's code strays from its own bounds."""
    input:
        KEYWORDS,
    output:
        ARTICLE / "tables/faults.csv",
    log:
        LOGS / "article_faults.log",
    benchmark:
        BENCHMARKS / "article_faults.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        rows=lambda w: rows(w, "article"),
        code=code(*MEASURING),
    script:
        "../../scripts/article_faults.py"
