from dptext._files import write_text
from dptext._study.article_tables import article_tables
from dptext._study.overlap import overlap_table, private_top_words, read_top_draws
from dptext._tables import read_csv, write_csv
from dptext._workflow.job import job

with job(snakemake) as params:
    truth, labels = read_csv(snakemake.input.truth), read_csv(snakemake.input.labels)
    draws = read_top_draws(snakemake.input.draws, max(params.top_k))
    overlap = overlap_table(truth, draws, params.epsilons, params.repetitions, params.top_k)
    unit = "author" if "authors" in truth else "review"
    write_csv(
        snakemake.output.overlap,
        overlap.assign(delta=params.delta, neighbours="add/remove", unit=unit),
    )
    top_words = private_top_words(draws, labels["label"])
    write_csv(snakemake.output.top_words, top_words)
    title = f"{params.title}, method {snakemake.wildcards.method}"
    write_text(
        snakemake.output.as_in_article,
        article_tables(labels, truth, top_words, params.epsilons, title),
    )
