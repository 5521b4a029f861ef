# A check of the stated ε from below. It plants its own data, and reads none of yours.


rule attack:
    """Estimate lower bounds on ε from neighbouring datasets."""
    output:
        CORRECTED / "tables/attack.csv",
    log:
        LOGS / "attack.log",
    benchmark:
        BENCHMARKS / "attack.tsv"
    priority: 5
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        epsilons=settings.attack.grid(),
        trials=settings.attack.trials,
        delta=settings.privacy.delta,
        seed=settings.seed,
        code=plan.code("attack"),
    script:
        "../../scripts/attack.py"
