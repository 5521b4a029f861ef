# Figures, drawn from the tables alone. Loading the libraries takes longer than drawing, so a job
# draws several. Their names depend on the config, hence the loops.

# Datasets with the same labels have the same figures, and share a rule.
DATASETS_BY_LABELS = {}
for dataset in [settings.dataset, *workspace.datasets]:
    DATASETS_BY_LABELS.setdefault(tuple(workspace.label_files(dataset)), []).append(dataset)

for number, (names, datasets) in enumerate(DATASETS_BY_LABELS.items()):
    has_audit = is_labelled(datasets[0])
    privacy_utility = figure("corrected", "privacy_utility", "privacy_utility", "Privacy checks")

    rule:
        """Draw the figures of the word counts."""
        name:
            f"plot_counts{number or ''}"
        input:
            rules.overlap.output.overlap,
        output:
            figure("{method}", "laplace_density", "density", "Word counts"),
            [figure("{method}", f"overlap_{name}", "overlap", "Word counts") for name in names],
        log:
            LOGS / "plot_counts.{method}.log",
        benchmark:
            BENCHMARKS / "plot_counts.{method}.tsv"
        wildcard_constraints:
            dataset=any_of(datasets),
        group:
            "summaries"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            captions=captions,
            labels=lambda w: entry(w).label_set,
            sensitivity=settings.keywords.max_per_review,
            code=code(*SHOWING),
        script:
            "../../scripts/plot_counts.py"

    rule:
        """Draw the figures of the simulated releases and the privacy checks."""
        name:
            f"plot_checks{number or ''}"
        input:
            parts=rules.parts.output.parts,
            attack=rules.attack.output[0],
            audit=[rules.audit.output[0]] if has_audit else [],
        output:
            figure("corrected", "parts", "parts", "Releases"),
            figure("corrected", "attack", "attack", "Privacy checks"),
            privacy_utility if has_audit else [],
        log:
            LOGS / "plot_checks.log",
        benchmark:
            BENCHMARKS / "plot_checks.tsv"
        wildcard_constraints:
            dataset=any_of(datasets),
        group:
            "summaries"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            captions=captions,
            code=code(*SHOWING),
        script:
            "../../scripts/plot_checks.py"


# The figure that compares the methods goes with `corrected`.
for method, compared in dict(article=[], corrected=settings.methods).items():
    if compared or workspace.private_models(method):

        rule:
            """Draw the figures of the classifiers."""
            name:
                f"plot_{method}_models"
            input:
                **{each: STUDY / each / "tables/summary.csv" for each in (method, *compared)},
            output:
                [
                    figure(method, f"accuracy_{model}", "accuracy", "Classifiers")
                    for model in workspace.private_models(method)
                ],
                figure(method, "comparison", "comparison", "Classifiers") if compared else [],
            log:
                LOGS / f"plot_{method}_models.log",
            benchmark:
                BENCHMARKS / f"plot_{method}_models.tsv"
            group:
                "summaries"
            conda:
                ENVIRONMENT
            resources:
                mem_mb=1000,
                runtime=10,
            params:
                captions=captions,
                method=method,
                models=workspace.private_models(method),
                code=code(*SHOWING),
            script:
                "../../scripts/plot_models.py"
