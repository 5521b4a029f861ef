# Classifiers over the ε grid.


rule fit_store:
    """Keep a model's scores while only the grid changes."""
    input:
        KEYWORDS,
    output:
        directory(PRIVATE / "{method}/fits/{model}"),
    log:
        LOGS / "fit_store.{method}.{model}.log",
    benchmark:
        BENCHMARKS / "fit_store.{method}.{model}.tsv"
    priority: 30
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=100,
        runtime=1,
    params:
        rows=per_method(plan.rows),
        fitting=lambda w: plan.fitting(w.dataset, w.method, w.model),
        code=lambda w: plan.model_code(w.method, w.model),
    shell:
        "mkdir -p -- {output:q} 2> {log:q}"


rule fit:
    """Fit one model at each ε, for the repetitions of one shard that are not stored yet."""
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
        rows=per_method(plan.rows),
        fitting=lambda w: plan.fitting(w.dataset, w.method, w.model),
        epsilons=lambda w: plan.fit_epsilons(w.method, w.model),
        repetitions=lambda w: plan.fit_repetitions(w.method, w.model, w.shard),
        factory_folder=lambda w: plan.factory_folder(w.method, w.model),
    script:
        "../../scripts/fit.py"


rule classification:
    """Gather the scores, and give their means with intervals."""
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
        runtime=5,
    params:
        code=plan.code("classification"),
    script:
        "../../scripts/classification.py"
