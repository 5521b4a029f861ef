# Word counts with and without noise, and how far they agree.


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
        runtime=5,
    params:
        rows=per_method(plan.rows),
        code=plan.code("true_counts"),
    script:
        "../../scripts/true_counts.py"


rule draw_store:
    """Keep the draws, which PyDP cannot repeat, while only the grid changes."""
    input:
        KEYWORDS,
    output:
        directory(PRIVATE / "{method}/draws"),
    log:
        LOGS / "draw_store.{method}.log",
    benchmark:
        BENCHMARKS / "draw_store.{method}.tsv"
    priority: 30
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=100,
        runtime=1,
    params:
        rows=per_method(plan.rows),
        drawing=lambda wildcards: plan.drawing(wildcards.method),
        code=plan.code("noisy_counts"),
    shell:
        "mkdir -p -- {output:q} 2> {log:q}"


rule noisy_counts:
    """Draw noisy counts for each ε and repetition that is not stored yet."""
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
        rows=per_method(plan.rows),
        drawing=lambda wildcards: plan.drawing(wildcards.method),
        epsilons=lambda wildcards: settings.counts.grid(wildcards.method),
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
    log:
        LOGS / "overlap.{method}.log",
    benchmark:
        BENCHMARKS / "overlap.{method}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        epsilons=lambda wildcards: settings.counts.grid(wildcards.method),
        repetitions=settings.counts.repetitions,
        top_k=settings.counts.top_k,
        delta=lambda wildcards: plan.delta(wildcards.method),
        code=plan.code("overlap"),
    script:
        "../../scripts/overlap.py"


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
        runtime=5,
    params:
        rows=per_dataset(plan.rows, "article"),
        code=plan.code("article_faults"),
    script:
        "../../scripts/article_faults.py"
