# ./run snakemake --profile profiles/slurm        docs/cluster.md explains the figures.

executor: slurm
jobs: 50
# The most that one job, or one group of short jobs, takes.
cores: 2
latency-wait: 60

# Run times are in minutes, and memory in MB. They allow for 400,000 reviews.
set-resources:
  tag: {mem_mb: 1000, runtime: 60}

# These take seconds each, less than a wait in the queue, so they go as one job.
groups:
  - true_counts=summaries
  - overlap=summaries
  - article_faults=summaries
  - classification=summaries
  - article_tables=summaries
  - replication=summaries
  - advice=summaries
  - provenance=summaries
  - plot_density=summaries
  - plot_overlap=summaries
  - plot_accuracy=summaries
  - plot_comparison=summaries
  - plot_attack=summaries
  - plot_privacy_utility=summaries
  - report=summaries
group-components:
  - summaries=100
