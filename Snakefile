# dptext: differentially private analysis of Japanese text.

from snakemake.utils import min_version

min_version("9.27")


configfile: Path(workflow.basedir, "config.yaml")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/keywords.smk"
include: "workflow/rules/counts.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/checks.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/release.smk"


rule all:
    """The whole study on the configured dataset. On the sample, an example of a release too."""
    default_target: True
    input:
        expand(STUDY / "report.html", dataset=settings.dataset),
        [method_files(settings.dataset, method) for method in settings.methods],
        example_page,
    message:
        "The report is {input[0]}"


rule paper:
    """The article's tables and figures on the Jalan corpus, and a report of them."""
    input:
        expand(ARTICLE / "report.html", dataset="jalan"),
        expand(STUDY / "provenance.json", dataset="jalan"),
        method_files("jalan", "article"),
    message:
        "The report is {input[0]}"


rule release:
    """A bundle that can be published. It spends from the ledger, so it is never a default."""
    input:
        release_receipt(settings.dataset),
