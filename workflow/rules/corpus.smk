# Reviews, as one clean table.

from dptext._corpus.jalan_source import FILES as JALAN_FILES


rule fetch_jalan:
    """Download the pinned Jalan corpus, or copy it from DPTEXT_JALAN_DIR, and verify it."""
    output:
        [f"{plan.downloads}/{name}" for name in JALAN_FILES],
    log:
        RESULTS / "jalan/private/logs/fetch.log",
    benchmark:
        RESULTS / "jalan/private/benchmarks/fetch.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=200,
        runtime=10,
    params:
        checksums=JALAN_FILES,
    script:
        "../../scripts/fetch_jalan.py"


rule label_jalan:
    """Keep the crowd labels, and model-label the other sentences."""
    input:
        rules.fetch_jalan.output,
    output:
        corpus=CORPUS,
        labeller=STUDY / "labeller.json",
    log:
        LOGS / "label_jalan.log",
    benchmark:
        BENCHMARKS / "label_jalan.tsv"
    wildcard_constraints:
        dataset=any_of(filter(plan.is_jalan, plan.datasets)),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=plan.code("label_jalan"),
    script:
        "../../scripts/label_jalan.py"


rule read_corpus:
    """Read and check a file of reviews."""
    input:
        as_input(own_file),
    output:
        CORPUS,
    log:
        LOGS / "read_corpus.log",
    benchmark:
        BENCHMARKS / "read_corpus.tsv"
    wildcard_constraints:
        dataset=any_of(name for name in plan.datasets if not plan.is_jalan(name)),
    priority: 30
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        files=own_file,
        reading=per_dataset(plan.reading),
        target=per_dataset(plan.target),
        sha256=per_dataset(plan.source_hash),
        code=plan.code("read_corpus"),
    script:
        "../../scripts/read_corpus.py"
