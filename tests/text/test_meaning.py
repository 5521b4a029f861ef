"""Stances, subjects and themes. The sentences are model-written, and in no bank."""

import io

import numpy as np
import pandas as pd
import pytest

from dptext import DptextError
from dptext._cli.main import main
from dptext._files import sha256
from dptext._text.extract import all_features
from dptext._text.features import FeatureSpec
from dptext._text.listing import list_stances, list_themes
from dptext._text.meaning.accuracy import accuracy_of
from dptext._text.meaning.bank import BANKS, MODELS, TRADES, bank_named, built_in_bank, read_bank
from dptext._text.meaning.model import stored_about
from dptext._text.meaning.themes import coder_of
from dptext._text.terms.aspects import load_aspects
from dptext._text.terms.term_rules import TermRules

OWN_BANK = """\
themes:
  - title: 苗がすぐ枯れた
    stance: complaint
    examples: [苗がすぐに枯れた, 三日で苗がしおれました, 根付かずに枯れた, 葉が茶色く枯れた]
  - title: 花がよく咲いた
    english: It flowered well
    stance: praise
    examples: [花がたくさん咲きました, 見事に開花, 綺麗な花が咲いてくれる, 満開になりました]
"""


def stances(text):
    return set(
        list_stances([text], [1], TermRules())[["subject", "stance"]].itertuples(False, None)
    )


def themes(text, bank):
    return set(list_themes([text], [1], bank)["theme"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "朝食は最高でしたが、駐車場が狭くて困った。",
            {("朝食", "praise"), ("駐車場", "complaint")},
        ),
        ("広い駐車場がほしい", {("駐車場", "request")}),
        ("きれいなトイレを作ってください", {("トイレ", "request")}),
        ("売店があると助かります。", {("売店", "request")}),
        ("浴室は清潔ではありませんでした。", {("浴室", "complaint")}),
        ("近くに駐車場がない", {("駐車場", "complaint")}),
        ("バスの本数が少なすぎる", {("バス", "complaint")}),
        ("部屋が 広くて 快適でした 風呂が汚かった", {("部屋", "praise"), ("風呂", "complaint")}),
        ("出張で二泊しました。", set()),
        ("駐車場", set()),
        ("特になし", set()),
        ("", set()),
        ("！？。", set()),
    ],
)
def test_each_noun_has_the_stance_of_its_own_clause(text, expected):
    assert stances(text) == expected


def test_a_name_is_no_subject():
    assert not any("森川" in subject for subject, _ in stances("森川さんが失礼でした。"))


@pytest.mark.parametrize(
    ("trade", "text", "theme"),
    [
        ("hotel", "星は5つ。ただ、浴槽の隅に黒いカビが残っていたのは残念。", "風呂や水回りが汚い"),
        ("product", "買ってひと月たらずで電源が入らなくなり、がっかり", "すぐに壊れた"),
        ("tourism", "路線バスの便をもっと増やしてほしいです", "バスや電車の本数が少ない"),
    ],
)
def test_a_wording_counts_for_its_theme(trade, text, theme):
    assert theme in themes(text, built_in_bank(trade))


@pytest.mark.parametrize(
    ("trade", "text", "theme"),
    [
        ("hotel", "お部屋は清潔ではありませんでした。", "清潔できれい"),
        ("product", "何度落としても全然壊れません。", "すぐに壊れた"),
        ("tourism", "おいしい魚を食べられる店があったらいいと思う", "食べ物がおいしい"),
    ],
)
def test_what_is_denied_or_wished_for_is_not_counted_as_said(trade, text, theme):
    assert theme not in themes(text, built_in_bank(trade))


def test_a_review_means_the_same_whatever_is_read_with_it(sample):
    texts = [*sample["text"][:60], "", "。", "駐車場", "ない"]
    coders = tuple(coder_of(built_in_bank(trade)) for trade in TRADES[:2])
    spec = FeatureSpec(
        "dictionary", 1, aspects=load_aspects("hotel"), subjects=True, coders=coders, leaning=True
    )
    together = all_features(texts, spec).to_pylist()
    for text, found in zip(texts, together, strict=True):
        (alone,) = all_features([text], spec).to_pylist()
        assert found.pop("leaning") == pytest.approx(alone.pop("leaning"), abs=1e-5)
        assert found == alone


@pytest.mark.slow
@pytest.mark.parametrize("trade", TRADES)
def test_a_bank_is_large_enough_and_its_stored_model_is_its_own(trade):
    bank = read_bank(str(BANKS / f"{trade}.yaml"))
    kinds = pd.Series([theme.stance == "praise" for theme in bank.themes])
    assert (~kinds).sum() >= 30 and kinds.sum() >= 12
    assert np.bincount([each.theme for each in bank.examples if each.theme is not None]).min() >= 50
    assert {theme.aspect for theme in bank.themes} <= set(load_aspects(trade).names)
    remedy = "run python -m dptext._text.meaning.training"
    assert stored_about(MODELS / f"{trade}.npz")["bank"] == sha256(BANKS / f"{trade}.yaml"), remedy
    assert built_in_bank(trade).themes == bank.themes
    assert 0 < accuracy_of(trade)["precision"] <= 1


@pytest.mark.slow
def test_a_users_bank_is_learned_from_a_few_examples(tmp_path, capsys):
    (tmp_path / "plants.yaml").write_bytes(OWN_BANK.encode("cp932"))
    texts = [
        "苗が一週間で枯れてしまいました",
        "綺麗な花がたくさん咲いた",
        "配送が遅かった",
        "母への贈り物です",
    ]
    pd.DataFrame({"text": texts}).to_csv(tmp_path / "a.csv", index=False)
    assert main(["terms", str(tmp_path / "a.csv"), "--themes", str(tmp_path / "plants.yaml")]) == 0
    assert pd.read_csv(io.StringIO(capsys.readouterr().out)).to_numpy().tolist() == [
        [1, "苗がすぐ枯れた", "complaint"],
        [2, "花がよく咲いた", "praise"],
    ]


def test_a_bank_can_add_themes_and_examples_to_a_trades(tmp_path):
    more = "  - {title: すぐに壊れた, stance: complaint, examples: [即死, 逝った, 秒で故障]}\n"
    (tmp_path / "more.yaml").write_text(f"extends: product\n{OWN_BANK}{more}", "utf-8")
    bank, built_in = bank_named(str(tmp_path / "more.yaml")), built_in_bank("product")
    assert bank.themes[:-2] == built_in.themes
    assert [theme.english for theme in bank.themes[-2:]] == ["苗がすぐ枯れた", "It flowered well"]
    assert bank.themes[bank.examples[-1].theme].title == "すぐに壊れた"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("stance: praise", "stance: good", "line 7: `stance`"),
        ("english:", "englsh:", "line 6: `englsh`: unknown key; did you mean english"),
        ("花がよく咲いた", "苗がすぐ枯れた", "line 5: the theme '苗がすぐ枯れた' appears twice"),
        (", 綺麗な花が咲いてくれる, 満開になりました", "", "line 8: `examples`"),
        ("  - title: 花が", "    title: 花が", "line 5: `title` is repeated"),
        ("満開になりました]", "満開になりました", "line 8: this is not valid YAML"),
        ("themes:", "extends: garden\nthemes:", "line 1: `extends`"),
        (OWN_BANK, "- 枯れた", "line 1: write `themes:`"),
        (OWN_BANK, "", "line 1: there is no theme"),
    ],
)
def test_a_bad_bank_is_refused_by_its_line(tmp_path, old, new, message):
    (tmp_path / "plants.yaml").write_text(OWN_BANK.replace(old, new), "utf-8")
    with pytest.raises(DptextError, match=f"plants.yaml, {message}"):
        bank_named(str(tmp_path / "plants.yaml"))


def test_a_mistyped_trade_names_the_nearest():
    with pytest.raises(DptextError, match="did you mean hotel"):
        bank_named("hotels")
