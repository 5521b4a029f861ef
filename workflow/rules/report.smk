# Conclusions: the replication, the advice on ε, and the report that holds them.


rule article_tables:
    """Lay out Tables 1-7 as the article does."""
    input:
        labels=rules.true_counts.output.labels,
        truth=rules.true_counts.output.counts,
        private=rules.overlap.output.top_words,
    output:
        TABLES / "tables.md",
    log:
        LOGS / "article_tables.{method}.log",
    benchmark:
        BENCHMARKS / "article_tables.{method}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        title=per_dataset(plan.title),
        epsilons=lambda wildcards: settings.counts.grid(wildcards.method),
        code=plan.code("article_tables"),
    script:
        "../../scripts/article_tables.py"


rule replication:
    """Set each published number and conclusion beside the measured one."""
    input:
        [
            f"{ARTICLE}/tables/{name}.csv"
            for name in ("labels", "true_counts", "overlap", "classification")
        ],
    output:
        report(ARTICLE / "tables/replication.csv", "../report/replication.rst", "Replication"),
    log:
        LOGS / "replication.log",
    benchmark:
        BENCHMARKS / "replication.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        code=plan.code("replication"),
    script:
        "../../scripts/replication.py"


rule advice:
    """Find the smallest ε that meets the targets."""
    input:
        draws=PRIVATE / "corrected/draws.parquet",
        truth=CORRECTED / "tables/true_counts.csv",
        scores=CORRECTED / "tables/classification.csv",
    output:
        CORRECTED / "tables/advice.csv",
    log:
        LOGS / "advice.log",
    benchmark:
        BENCHMARKS / "advice.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        epsilons=settings.counts.grid(),
        repetitions=settings.counts.repetitions,
        targets=settings.advice.model_dump(),
        classifier=settings.release.classifier,
        shares=settings.release.epsilon_shares(),
        code=plan.code("advice"),
    script:
        "../../scripts/advice.py"


rule provenance:
    """Record the config, the versions and the hashes of the inputs."""
    input:
        as_input(source_files),
    output:
        STUDY / "provenance.json",
    log:
        LOGS / "provenance.log",
    benchmark:
        BENCHMARKS / "provenance.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        files=source_files,
        sha256=per_dataset(plan.source_hash),
        record=per_dataset(plan.record),
    script:
        "../../scripts/provenance.py"


rule report:
    """One self-contained page that opens with the answer."""
    input:
        results=lambda w: [
            path for method in settings.methods for path in method_files(w.dataset, method)
        ],
        provenance=rules.provenance.output[0],
        labeller=lambda w: rules.label_jalan.output.labeller if plan.is_jalan(w.dataset) else [],
    output:
        report(STUDY / "report.html", "../report/report.rst", "Report"),
    log:
        LOGS / "report.log",
    benchmark:
        BENCHMARKS / "report.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        look=per_dataset(plan.look),
        label_files=per_dataset(plan.label_files),
        target=per_dataset(plan.target),
        templates=plan.templates(),
        code=plan.code("report"),
    script:
        "../../scripts/report.py"
