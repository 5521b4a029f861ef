# Reviews, as one clean table.

from dptext._corpus.jalan_source import FILES as JALAN_FILES


rule fetch_jalan:
    """Download the Jalan corpus, or copy it from DPTEXT_JALAN_DIR."""
    output:
        [workspace.downloads / name for name in JALAN_FILES],
    log:
        RESULTS / "jalan/private/logs/fetch_jalan.log",
    benchmark:
        RESULTS / "jalan/private/benchmarks/fetch_jalan.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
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
        dataset=any_of(filter(workspace.is_jalan, workspace.datasets)),
    priority: 30
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("_corpus"),
    script:
        "../../scripts/label_jalan.py"


rule read_corpus:
    """Read and check the reviews."""
    input:
        as_input(own_file),
    output:
        CORPUS,
    log:
        LOGS / "read_corpus.log",
    benchmark:
        BENCHMARKS / "read_corpus.tsv"
    wildcard_constraints:
        dataset=any_of(name for name in workspace.datasets if not workspace.is_jalan(name)),
    priority: 30
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        files=own_file,
        sha256=source_hash,
        reading=lambda w: entry(w).model_dump(exclude={"path", "target"}),
        target=lambda w: entry(w).target_label,
        code=code("_input"),
    script:
        "../../scripts/read_corpus.py"
