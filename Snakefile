# dptext: differentially private analysis of Japanese text. Settings are in config.yaml.

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/keywords.smk"
include: "workflow/rules/counts.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/attack.smk"
include: "workflow/rules/synthetic.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/release.smk"


report: "workflow/report/workflow.rst"


rule all:
    """The whole study on the configured dataset."""
    default_target: True
    input:
        expand(STUDY / "report.html", dataset=settings.dataset),
        [method_files(settings.dataset, method) for method in settings.methods],


rule paper:
    """The article's tables and figures on the Jalan corpus."""
    input:
        expand(STUDY / "provenance.json", dataset="jalan"),
        method_files("jalan", "article"),


rule release:
    """A bundle that can be published. It spends from the ledger, so it is never a default."""
    input:
        release_folder,
