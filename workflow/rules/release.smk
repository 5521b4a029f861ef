# The release, and an example of one. The tagging between the first two rules is the study's.

RELEASE_CODE = [*MEASURING, "_release", "_ledger"]
RELEASING = dict(
    files=released_file,
    sha256=source_hash,
    config=release_config,
    is_named_after_file=workspace.is_named_after_file,
    user_folder=user_folder,
)


rule release_texts:
    """Read the reviews to release."""
    input:
        as_input(released_file),
    output:
        PRIVATE / "release_texts.parquet",
    log:
        LOGS / "release_texts.log",
    benchmark:
        BENCHMARKS / "release_texts.tsv"
    priority: 30
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        **RELEASING,
        code=code(*RELEASE_CODE),
    script:
        "../../scripts/release_texts.py"


# The bundle's folder is no output: Snakemake would empty it first, and stamp it with the time.
rule bundle:
    """Spend from the ledger and write the bundle, or fetch the one already paid for."""
    input:
        source=as_input(released_file),
        store=rules.token_store.output,
        tagged=tagged("release_texts"),
    output:
        label=PRIVATE / "released.json",
        delivered=touch(PRIVATE / "delivered"),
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
        **RELEASING,
        user_files=word_list_hashes,
        code=code(*RELEASE_CODE, "_pages"),
    script:
        "../../scripts/bundle.py"


for dataset in workspace.datasets:

    rule:
        """The same as `release`, by the name of its folder."""
        name:
            (RESULTS / dataset / "release").as_posix()
        input:
            release_receipt(dataset),


rule example:
    """Make an example of a release from the synthetic sample. No ledger is touched."""
    input:
        source=as_input(own_file),
        store=rules.token_store.output,
        tagged=tagged("corpus"),
    output:
        RESULTS / "{dataset}/example/report.html",
        RESULTS / "{dataset}/example/report.ja.html",
    log:
        LOGS / "example.log",
    benchmark:
        BENCHMARKS / "example.tsv"
    wildcard_constraints:
        dataset=any_of(filter(workspace.is_sample, workspace.datasets)),
    priority: 10
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        files=own_file,
        reading=reading,
        config=dict(
            language=settings.language,
            keywords=dict(tagger=settings.keywords.tagger),
            release=dict(
                epsilon=5,
                aspects="hotel",
                mean=dict(column="rating", bounds=[1, 5]),
                groups=["店舗=渋谷,新宿,池袋,横浜", "投稿日=month:2026-01..2026-12"],
            ),
        ),
        code=code(*RELEASE_CODE, "_pages"),
    script:
        "../../scripts/example.py"
