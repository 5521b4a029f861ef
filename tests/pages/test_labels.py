import colorsys

import pytest

from dptext._pages.labels import label_looks

LABEL_SETS = {
    ("negative", "Positive"): ["negative", "positive"],
    ("好評", "普通", "不評"): ["positive", "neutral", "negative"],
    ("とても満足", "満足", "やや不満", "不満"): ["positive", "positive", "negative", "negative"],
    ("1", "0", "-1"): ["positive", "neutral", "negative"],
    ("1", "2", "3", "4", "5"): [None] * 5,
    ("0", "1"): [None] * 2,
    ("★☆☆", "★★★"): [None] * 2,
    ("苦情", "要望", "positive"): [None, None, "positive"],
    ("all",): [None],
    tuple(f"分類{number}" for number in range(40)): [None] * 40,
}


@pytest.mark.parametrize(("labels", "meanings"), LABEL_SETS.items())
def test_each_label_has_a_colour_of_its_own_that_is_not_green(labels, meanings):
    looks = label_looks(labels).values()
    assert [look.meaning for look in looks] == meanings
    assert len({look.colour for look in looks}) == len(labels)
    for look in looks:
        hue, _, _ = colorsys.rgb_to_hsv(*bytes.fromhex(look.colour[1:]))
        assert not 60 < 360 * hue < 190


def test_a_colour_follows_the_meaning_and_not_the_order():
    colours = [label_looks(labels)[labels[0]].colour for labels in (("不評", "好評"), ("bad", "x"))]
    assert colours == [label_looks(("positive", "neutral", "negative"))["negative"].colour] * 2
