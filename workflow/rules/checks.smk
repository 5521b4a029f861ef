# Checks of privacy: an attack on planted data, and an audit of synthetic rows beside controls.

SYNTHESIS = dict(
    rows=rows,
    target=lambda w: entry(w).target_label,
    max_words=settings.keywords.max_per_review,
    delta=settings.privacy.delta,
    seed=settings.seed,
    code=code(*MEASURING, "_audit"),
)


rule attack:
    """Check the stated ε by an attack on planted data."""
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
        code=code(*MEASURING),
    script:
        "../../scripts/attack.py"


rule audit_store:
    """Keep audits for as long as only the grid changes."""
    input:
        KEYWORDS,
    output:
        touch(directory(PRIVATE / "corrected/audits")),
    params:
        **SYNTHESIS,
        script=script_hash("audit"),


rule audit:
    """Audit synthetic rows at each ε."""
    input:
        keywords=KEYWORDS,
        store=rules.audit_store.output,
    output:
        CORRECTED / "tables/audit.csv",
    log:
        LOGS / "audit.log",
    benchmark:
        BENCHMARKS / "audit.tsv"
    priority: 15
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        **SYNTHESIS,
        epsilons=settings.synthetic.grid(),
        repetitions=settings.synthetic.repetitions,
    script:
        "../../scripts/audit.py"
