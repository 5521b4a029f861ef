import pytest
from pydantic import ValidationError

from dptext._input.settings import InputSettings

STARS = {1: "negative", 2: "negative", 3: "neutral", 4: "positive", 5: "positive"}
NPS = "0..6=negative,7..8=neutral,9..10=positive"


def labelled(*values):
    return "text,label\n" + "".join(f"宿の感想,{value}\n" for value in values)


@pytest.mark.parametrize(
    "values",
    [
        ("Positive", " NEUTRAL ", "ｎｅｇａｔｉｖｅ"),
        ("ポジティブ", "ニュートラル", "ﾈｶﾞﾃｨﾌﾞ"),
        ("肯定", "中立", "否定"),
        ("良い", "普通", "悪い"),
        ("1", "0", "-1"),
        ("+1.0", "0.0", "−１"),
    ],
)
def test_usual_labels(files, values):
    assert list(files.read(labelled(*values)).table["label"]) == ["positive", "neutral", "negative"]


@pytest.mark.parametrize(
    ("values", "row", "example"),
    [
        ((0, 1, 2), 4, "0=negative,1=neutral,2=positive"),
        ((1, 0, 1), 3, "0=negative,1=positive"),
        ((1, 5, 3), 3, "1=negative,2=negative,3=neutral"),
        (("★★★", "★"), 2, "1=negative"),
        ((0, 7, 10), 3, "0..6=negative,7..8=neutral,9..10=positive"),
    ],
)
def test_ambiguous_numbers_need_a_mapping(files, values, row, example):
    message = files.refusal(labelled(*values))
    assert f"reviews.csv, row {row}: the labels in 'label' are ambiguous" in message
    assert f"--labels '{example}" in message


@pytest.mark.parametrize(
    ("mapping", "values", "labels"),
    [
        (STARS, (1, "3.0", "５"), ["negative", "neutral", "positive"]),
        (STARS, ("positive", 1), ["positive", "negative"]),
        ({"★": "低", "★★": "高"}, ("★★", "★"), ["高", "低"]),
        ({"Bath": "風呂", "Food": "食事"}, ("bath", "FOOD"), ["風呂", "食事"]),
        ({4.5: "high", 1: "low"}, ("4.50", 1), ["high", "low"]),
        (NPS, (0, "6.0", "７", "10点"), ["negative", "negative", "neutral", "positive"]),
        ({"-1..-0.1": "low", "0..1": "high"}, ("-0.25", 0), ["low", "high"]),
    ],
)
def test_mappings(files, mapping, values, labels):
    assert list(files.read(labelled(*values), labels=mapping).table["label"]) == labels


def test_a_numeric_label_does_not_let_an_unmapped_rating_through(files):
    assert "row 3: unknown label '0'" in files.refusal(labelled(5, 0), labels={1: "0", 5: "1"})


@pytest.mark.parametrize("value", ["6.5", "11", "99"])
def test_a_number_in_no_range_is_refused(files, value):
    assert f"unknown label '{value}'" in files.refusal(labelled(9, value), labels=NPS)


def test_the_label_set_comes_from_the_settings(files):
    assert InputSettings().label_set == ("positive", "neutral", "negative")
    assert InputSettings(labels=STARS).label_set == ("negative", "neutral", "positive")
    assert "Labels: negative 0, neutral 0, positive 1" in files.notes(labelled(5), labels=STARS)


@pytest.mark.parametrize(
    ("value", "cause"),
    [("postive", "unknown label 'postive'"), ("mixed", "unknown label 'mixed'"), ("", "is empty")],
)
def test_an_unknown_or_missing_label(files, value, cause):
    message = files.refusal(labelled("positive", value, "negative"))
    assert message.startswith("reviews.csv, row 3: ")
    assert cause in message and "--label-column" in message


@pytest.mark.parametrize(
    "mapping",
    [
        {1: "a"},
        {1: "a", 2: "a"},
        {"1": "a", "1.0": "b"},
        {1: "a", 2: "A"},
        {1: "a", 2: " "},
        "0..6=a,6..9=b",
        "0..6=a,3=b",
        "6..0=a,7=b",
    ],
)
def test_unusable_mappings(mapping):
    with pytest.raises(ValidationError):
        InputSettings(labels=mapping)
