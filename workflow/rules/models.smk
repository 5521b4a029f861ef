# Classifiers over the ε grid.

FITTING = dict(
    rows=rows,
    model=model_of,
    target=lambda w: entry(w).target_label,
    test_size=settings.classification.test_size,
    delta=delta,
    seed=settings.seed,
    code=code(*MEASURING),
    factory_code=factory_code,
)


rule fit_store:
    """Keep a model's scores for as long as only the grid changes."""
    input:
        KEYWORDS,
    output:
        touch(directory(PRIVATE / "{method}/fits/{model}")),
    params:
        **FITTING,
        script=script_hash("fit"),


rule fit:
    """Fit a classifier at each ε."""
    input:
        keywords=KEYWORDS,
        store=rules.fit_store.output,
    output:
        PRIVATE / "{method}/scores/{model}.{shard}.parquet",
    log:
        LOGS / "fit.{method}.{model}.{shard}.log",
    benchmark:
        BENCHMARKS / "fit.{method}.{model}.{shard}.tsv"
    priority: 10
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        **FITTING,
        epsilons=fit_grid,
        repetitions=settings.classification.repetitions,
        shards=lambda w: fit_shards(w.method, w.model),
        user_folder=lambda w: user_folder(w) if model_of(w)["factory"] else None,
    script:
        "../../scripts/fit.py"


rule classification:
    """Gather the classifiers' scores."""
    input:
        fit_parts,
    output:
        scores=TABLES / "classification.csv",
        summary=TABLES / "summary.csv",
    log:
        LOGS / "classification.{method}.log",
    benchmark:
        BENCHMARKS / "classification.{method}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("_study"),
    script:
        "../../scripts/classification.py"
