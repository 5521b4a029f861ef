# Conclusions: the replication, the advice on ε, and the report that holds them.


rule replication:
    """Set the article's numbers beside the measured ones."""
    input:
        [
            ARTICLE / f"tables/{name}.csv"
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
        mem_mb=1000,
        runtime=10,
    params:
        code=code("_study", "_pages"),
    script:
        "../../scripts/replication.py"


rule advice:
    """Find the smallest ε that meets the targets."""
    input:
        draws=PRIVATE / "corrected/draws.parquet",
        truth=CORRECTED / "tables/true_counts.csv",
        trials=rules.parts.output.trials,
        scores=lambda w: (CORRECTED / "tables/classification.csv" if is_labelled(w.dataset) else []),
    output:
        CORRECTED / "tables/advice.csv",
    log:
        LOGS / "advice.log",
    benchmark:
        BENCHMARKS / "advice.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        epsilons=settings.counts.grid(),
        repetitions=settings.counts.repetitions,
        targets=settings.advice.model_dump(),
        classifier=settings.release.classifier,
        code=code(*MEASURING, "_plan"),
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
        mem_mb=1000,
        runtime=10,
    params:
        files=source_files,
        sha256=source_hash,
        record=study_record,
        code=code("_study"),
    script:
        "../../scripts/provenance.py"


REPORTING = dict(
    captions=captions,
    label_files=lambda w: workspace.label_files(w.dataset),
    target=lambda w: entry(w).target_label,
    release_delta=settings.release.delta,
    code=code(*SHOWING, "_corpus", "_plan"),
)


rule report:
    """Write the report."""
    input:
        results=lambda w: [
            path for method in settings.methods for path in method_files(w.dataset, method)
        ],
        provenance=rules.provenance.output[0],
        labeller=lambda w: (
            rules.label_jalan.output.labeller if workspace.is_jalan(w.dataset) else []
        ),
    output:
        page=report(STUDY / "report.html", "../report/report.rst", "Report"),
        tables=directory(STUDY / "report_tables"),
    log:
        LOGS / "report.log",
    benchmark:
        BENCHMARKS / "report.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **REPORTING,
        methods=settings.methods,
    script:
        "../../scripts/report.py"


rule article_report:
    """Write the report of the article's method alone."""
    input:
        results=lambda w: method_files(w.dataset, "article"),
        provenance=rules.provenance.output[0],
        labeller=lambda w: (
            rules.label_jalan.output.labeller if workspace.is_jalan(w.dataset) else []
        ),
    output:
        page=report(ARTICLE / "report.html", "../report/report.rst", "Report"),
        tables=directory(ARTICLE / "report_tables"),
    log:
        LOGS / "article_report.log",
    benchmark:
        BENCHMARKS / "article_report.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **REPORTING,
        methods=["article"],
    script:
        "../../scripts/report.py"
