# Figures, drawn from the tables alone.


rule plot_density:
    """The Laplace density at several ε."""
    output:
        captioned(
            FIGURES / "laplace_density",
            "density",
            "Word counts",
            method="{method}",
            figure="noise",
        ),
    log:
        LOGS / "plot_density.{method}.log",
    benchmark:
        BENCHMARKS / "plot_density.{method}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        look=per_dataset(plan.look),
        sensitivity=settings.keywords.max_per_review,
        code=plan.code("plot_density"),
    script:
        "../../scripts/plot_density.py"


rule plot_overlap:
    """Top-k overlap against ε for one label: the article's Figures 4-6."""
    input:
        rules.overlap.output.overlap,
    output:
        captioned(
            FIGURES / "overlap_{label}",
            "overlap",
            "Word counts",
            method="{method}",
            figure="overlap, {label}",
        ),
    log:
        LOGS / "plot_overlap.{method}.{label}.log",
    benchmark:
        BENCHMARKS / "plot_overlap.{method}.{label}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        look=per_dataset(plan.look),
        label=lambda w: plan.label_files(w.dataset)[w.label],
        code=plan.code("plot_overlap"),
    script:
        "../../scripts/plot_overlap.py"


rule plot_accuracy:
    """Accuracy against ε for one model: the article's Figures 7 and 8."""
    input:
        rules.classification.output.summary,
    output:
        captioned(
            FIGURES / "accuracy_{model}",
            "accuracy",
            "Classifiers",
            method="{method}",
            figure="{model}",
        ),
    log:
        LOGS / "plot_accuracy.{method}.{model}.log",
    benchmark:
        BENCHMARKS / "plot_accuracy.{method}.{model}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        look=per_dataset(plan.look),
        code=plan.code("plot_accuracy"),
    script:
        "../../scripts/plot_accuracy.py"


rule plot_comparison:
    """All private models of both methods, side by side."""
    input:
        **{
            method: f"{STUDY}/{method}/tables/summary.csv"
            for method in ("corrected", *settings.methods)
        },
    output:
        captioned(
            CORRECTED / "figures/comparison",
            "comparison",
            "Classifiers",
            method="all",
            figure="comparison",
        ),
    log:
        LOGS / "plot_comparison.log",
    benchmark:
        BENCHMARKS / "plot_comparison.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        look=per_dataset(plan.look),
        code=plan.code("plot_comparison"),
    script:
        "../../scripts/plot_comparison.py"


rule plot_attack:
    """The attack's lower bounds against the stated ε."""
    input:
        rules.attack.output,
    output:
        captioned(CORRECTED / "figures/attack", "attack", "Privacy checks", figure="attack"),
    log:
        LOGS / "plot_attack.log",
    benchmark:
        BENCHMARKS / "plot_attack.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        look=per_dataset(plan.look),
        code=plan.code("plot_attack"),
    script:
        "../../scripts/plot_attack.py"


rule plot_privacy_utility:
    """What the synthetic rows leak and what they are good for, against ε."""
    input:
        rules.audit.output,
    output:
        captioned(
            CORRECTED / "figures/privacy_utility",
            "privacy_utility",
            "Privacy checks",
            figure="synthetic data",
        ),
    log:
        LOGS / "plot_privacy_utility.log",
    benchmark:
        BENCHMARKS / "plot_privacy_utility.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        look=per_dataset(plan.look),
        code=plan.code("plot_privacy_utility"),
    script:
        "../../scripts/plot_privacy_utility.py"
