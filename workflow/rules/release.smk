# The one rule whose output may be published.


rule bundle:
    """Spend from the ledger and write the bundle, or fetch the one already paid for."""
    input:
        as_input(released_file),
    output:
        directory(RESULTS / "{dataset}/release"),
    log:
        LOGS / "bundle.log",
    benchmark:
        BENCHMARKS / "bundle.tsv"
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=4000,
        runtime=120,
    params:
        files=released_file,
        config=per_dataset(plan.releasing),
        sha256=per_dataset(plan.source_hash),
        code=plan.code("bundle"),
    script:
        "../../scripts/bundle.py"
