import pytest
from threadpoolctl import threadpool_limits

from dptext._corpus import jalan_labels
from dptext._corpus.jalan_labels import (
    Labeller,
    build_corpus,
    crowd_labels,
    fit_labeller,
    held_apart_sentences,
)
from dptext._corpus.jalan_source import FILES
from dptext._errors import DptextError

STEMS = {"1": "ぽかぽか", "0": "まずまず", "-1": "じめじめ"}


def write_corpus(folder, test_labels=("1", "0", "-1")):
    """Nonsense in the corpus's format."""
    crowd = [
        (label, f"{stem}{split[0]}{number}", split)
        for split in ("train", "dev")
        for label, stem in STEMS.items()
        for number in range(4)
    ]
    crowd += [
        (label, f"{stem}試", "test")
        for label, stem in zip(test_labels, STEMS.values(), strict=True)
    ]
    for name in FILES:
        (folder / name).write_text("")
    (folder / "pn.tsv").write_text(
        "".join(f"id\t{label}\t{text}\t{{}}\t{split}\n" for label, text, split in crowd),
        encoding="utf-8",
    )
    pairs = [("仮説のみ", '"じめじめ'), ('"じめじめ', "ぽかぽか試"), ("仮説のみ", "NA")]
    for name in ("rte.lrec2020_me.tsv", "rte.nlp2020_base.tsv"):
        (folder / name).write_text(
            "".join(f"id\t1\t{first}\t{second}\tnull\tnull\ttrain\n" for first, second in pairs),
            encoding="utf-8",
        )
    return folder


def test_premises_join_the_crowd_rows_once_and_as_written(tmp_path):
    corpus, summary = build_corpus(write_corpus(tmp_path))
    assert list(corpus) == ["row", "text", "label", "label_source"]
    assert corpus["row"].tolist() == list(range(1, 30))
    modelled = corpus[corpus["label_source"] == "model"]
    assert modelled["text"].tolist() == ['"じめじめ', "NA"]
    assert modelled["label"].iloc[0] == "negative"
    assert (summary["crowd_rows"], summary["model_rows"], summary["accuracy"]) == (27, 2, 1)
    assert held_apart_sentences(tmp_path) == ["仮説のみ"]


def test_test_labels_are_kept_and_scored_but_never_learned(tmp_path):
    corpus, summary = build_corpus(write_corpus(tmp_path, test_labels=("-1", "1", "0")))
    assert corpus.set_index("text").loc["ぽかぽか試", "label"] == "negative"
    assert summary["accuracy"] == summary["macro_f1"] == 0
    # 試 occurs in the test split only.
    assert "試" not in fit_labeller(tmp_path)._model[0].vocabulary_


def test_a_repeated_crowd_sentence_is_refused(tmp_path):
    with (write_corpus(tmp_path) / "pn.tsv").open("a", encoding="utf-8") as file:
        file.write("id\t-1\tぽかぽか試\t{}\ttrain\n")
    with pytest.raises(DptextError, match="repeats 1 of its sentences"):
        build_corpus(tmp_path)


@pytest.fixture(scope="module")
def jalan(jalan_dir):
    with threadpool_limits(1):
        return build_corpus(jalan_dir)


def test_jalan_has_the_articles_sentences_and_a_good_enough_labeller(jalan):
    corpus, summary = jalan
    assert len(corpus) == corpus["text"].nunique() == 40_145
    assert corpus["label_source"].value_counts().to_dict() == {"model": 34_592, "crowd": 5_553}
    assert summary["accuracy"] >= 0.80


def test_jalan_labels_do_not_depend_on_the_thread_count(jalan, jalan_dir):
    with threadpool_limits(2):
        corpus, summary = build_corpus(jalan_dir)
    # Compared as one boolean, so that a failure prints no corpus text.
    same = corpus.equals(jalan[0])
    assert same and summary == jalan[1]


def test_the_labellers_settings_beat_their_neighbours_on_the_dev_split(jalan_dir):
    crowd = crowd_labels(jalan_dir)
    train, dev = (crowd[crowd["split"] == split] for split in ("train", "dev"))

    def dev_accuracy(settings):
        return (Labeller(train, *settings).predict(dev["text"].tolist()) == dev["label"]).mean()

    n, c = jalan_labels.LONGEST_NGRAM, jalan_labels.INVERSE_REGULARISATION
    neighbours = [(n - 1, c), (n + 1, c), (n, 1), (n, 10)]
    assert dev_accuracy((n, c)) >= max(map(dev_accuracy, neighbours))
