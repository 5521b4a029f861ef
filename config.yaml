# The study's settings, with their defaults. To change some, put just those in a file of your own
# and pass it with --configfile. Mappings merge with these defaults; a list replaces its default.
# docs/configuration.md explains each key, and those of `release`, `terms`, `keywords` and `privacy`.

# `sample` (synthetic, bundled), `jalan` (downloaded), or a name under `datasets`.
dataset: sample

datasets: {}
#  my_reviews:
#    path: reviews.xlsx
#    text_column: 本文        # columns with usual names are found without being named
#    label_column: 評価
#    author_column: 会員番号
#    labels: {5: positive, 4: positive, 3: neutral, 2: negative, 1: negative}
#    target: positive        # classifiers tell this label from the rest

# `article` does what the published code does, faults included. `corrected` is sound.
methods: [article, corrected]

# Seeds the study's splits, fits and seeded noise. It never reaches a release.
seed: 0

counts:
  epsilons: [0.01, 0.05, 0.1, 0.3, 0.7, 1, 2, 3, 7, 10]
  top_k: [3, 5, 10, 20]
  repetitions: 20
  # `pydp` as in the article (OpenDP where PyDP is not installed), `opendp`, or `seeded`, which
  # gives the same tables on every run. Method `corrected` is seeded unless this is `opendp`.
  noise: pydp

classification:
  # The article's 50 values, and the round ones that they miss.
  epsilons: [{logspace: [0.01, 100, 50]}, {corrected_only: [0.1, 1, 10]}]
  repetitions: 20
  test_size: 0.2
  # Built-in names, or {name: forest, factory: "dptext.examples:random_forest"}. The last three
  # belong to method `corrected`.
  models: [majority, gaussian_nb, logistic_regression, keyword_logistic, count_nb, vector_logistic]

# The report names the smallest ε that meets these targets.
advice:
  top_k: 5
  overlap: 0.8
  # accuracy, balanced_accuracy or auc
  metric: auc
  quality: 0.85
  # The share of repetitions that must meet them.
  reliability: 0.9

# The attack that checks the stated ε from below.
attack:
  epsilons: [0.5, 1, 2]
  trials: 20000

synthetic:
  epsilons: [0.1, 0.3, 1, 3, 10, 30, 100]
  repetitions: 3

# How many jobs share the work. Results do not depend on these.
shards:
  tagging: 4
  fits: 2
