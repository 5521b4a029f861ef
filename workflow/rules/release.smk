# The one rule whose output may be published.


rule bundle:
    """Spend from the ledger and write the bundle, or fetch the one already paid for."""
    input:
        lambda w: CORPUS if plan.is_jalan(w.dataset) else own_file(w),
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
        config=per_dataset(plan.releasing),
        sha256=per_dataset(plan.source_hash),
        code=plan.code("bundle"),
    script:
        "../../scripts/bundle.py"
