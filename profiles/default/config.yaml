# Snakemake reads this on every run. `dptext run` passes the same options itself.

# After an interruption, the same command carries on. The workflow takes a lock of its own, which
# ends with the process.
rerun-incomplete: true
nolock: true

# The default scheduler starts a solver for every choice, and these jobs are too alike to need one.
scheduler: greedy
