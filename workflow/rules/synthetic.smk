# Synthetic keyword rows, audited beside controls whose answer is known.


rule audit_store:
    """Keep finished audits while only the grid changes."""
    input:
        KEYWORDS,
    output:
        directory(PRIVATE / "corrected/audits"),
    log:
        LOGS / "audit_store.log",
    benchmark:
        BENCHMARKS / "audit_store.tsv"
    priority: 30
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=100,
        runtime=1,
    params:
        rows=per_dataset(plan.rows, "corrected"),
        synthesis=per_dataset(plan.synthesis),
        code=plan.code("audit"),
    shell:
        "mkdir -p -- {output:q} 2> {log:q}"


rule audit:
    """Audit the controls, and the generator at each ε."""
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
        rows=per_dataset(plan.rows, "corrected"),
        synthesis=per_dataset(plan.synthesis),
        epsilons=settings.synthetic.grid(),
        repetitions=settings.synthetic.repetitions,
    script:
        "../../scripts/audit.py"
