import pickle

import pytest

from dptext._errors import DptextError
from dptext._text.listing import list_terms
from dptext._text.terms.aspects import BUILT_IN, AspectList, load_aspects
from dptext._text.terms.term_rules import TermRules, load_term_rules
from dptext._text.terms.term_settings import TermSettings


@pytest.fixture
def saved(tmp_path):
    def save(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return str(tmp_path / name)

    return save


def aspects_of(text, aspects, rules=None):
    return list_terms([text], [1], rules or TermRules(), aspects=aspects)["aspect"].tolist()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_list_as_people_save_it(saved, encoding, newline):
    lines = ["# 除く語", "ホテル　", "", "髙島屋 # 店名", '"宿",', "C#"]
    path = saved("stop.txt", newline.join(lines), encoding)
    rules = load_term_rules(TermSettings(stop_words=path))
    assert rules.stop_words == ("C#", "ホテル", "宿", "髙島屋")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.yaml", "風呂: [浴場, 浴室]\nno: 007"),
        ("s.yml", "風呂：［浴場、浴室］\nno:\n\t- 007"),
        ("s.json", '{"風呂":["浴場","浴室"],\n"no":"007"}'),
        ("s.txt", "風呂: 浴場、浴室\nno = 007"),
        ("s.txt", "風呂:\n  - 浴場\n  - 浴室\nno: [007]"),
        ("s.csv", "風呂,浴場,浴室\nno,007,\n,,"),
        ("s.tsv", "風呂\t浴場\n風呂\t浴室\nno\t007"),
    ],
)
def test_synonyms_in_any_layout(saved, name, text):
    rules = load_term_rules(TermSettings(synonyms=saved(name, text)))
    assert rules == load_term_rules(TermSettings(synonyms={"no": "007", "風呂": ["浴室", "浴場"]}))
    assert TermRules.from_record(rules.record()) == pickle.loads(pickle.dumps(rules)) == rules


@pytest.mark.parametrize(
    ("setting", "name", "text", "problem"),
    [
        ("stop_words", "a.txt", "宿\n\n!!!", "line 3: an entry has no letter"),
        ("stop_words", "a.txt", "宿\n風呂: [湯]", "line 2: this is not a plain word"),
        ("stop_words", "a.txt", "宿\n" + "長" * 101, "line 2: an entry is over 100"),
        ("stop_words", "a.txt", "宿\n風\0呂", "line 2: .* control character"),
        ("keep_together", "a.yaml", "- 宿\n- {a: b}", "line 2: expected a list"),
        ("synonyms", "a.txt", "宿,旅館\n風呂", "line 2: '風呂' has no words"),
        ("synonyms", "a.txt", "宿,こども\n客,子供", "line 2: '子供' is already written as '宿'"),
        ("synonyms", "a.yaml", "宿: [旅館]\n風呂: [湯\n", "line 2: this is not valid YAML"),
        ("synonyms", "a.yaml", "# 類義語\n- 宿", "line 2: expected `name"),
    ],
)
def test_a_bad_file_names_its_line(saved, setting, name, text, problem):
    with pytest.raises(DptextError, match=f"{name}, {problem}"):
        load_term_rules(TermSettings(**{setting: saved(name, text)}))


def test_a_file_that_is_not_text(saved):
    with pytest.raises(DptextError, match=r"a\.txt: this is not text"):
        load_term_rules(TermSettings(stop_words=saved("a.txt", "宿\n".encode() + b"\x81\xff")))


def test_invisible_marks_are_dropped():
    assert load_term_rules(TermSettings(stop_words=["ホテル\u200b"])).stop_words == ("ホテル",)


def test_a_missing_file_and_an_empty_entry(tmp_path):
    with pytest.raises(DptextError, match=r"terms\.stop_words: cannot read"):
        load_term_rules(TermSettings(stop_words=str(tmp_path / "none.txt")))
    with pytest.raises(DptextError, match=r"terms\.keep_together, entry 2"):
        load_term_rules(TermSettings(keep_together=["宿", " "]))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("部屋: [部屋]\n食事: []", "line 2: '食事' has no words"),
        ("部屋: [部屋]\n食事:", "line 2: '食事' has no words"),
        ("部屋: [部屋]\n部屋: [客室]", "line 2: the aspect '部屋' appears twice"),
        ("部屋:\n  広さ: [広い]", "line 2: expected a list"),
        ("# まだ", "line 1: there is no aspect"),
    ],
)
def test_a_bad_aspect_file_names_its_line(saved, text, problem):
    with pytest.raises(DptextError, match=problem):
        load_aspects(saved("a.yaml", text))


def test_aspects_as_a_mapping(saved):
    typed = load_aspects({"清掃": ("掃除", "ｺﾞﾐ"), "音": "うるさい"})
    assert typed == load_aspects(saved("a.yaml", "清掃: [ゴミ, 掃除]\n音: [うるさい]"))


@pytest.mark.parametrize(
    ("mapping", "problem"),
    [
        ({}, "aspects: there is no aspect"),
        ({"音": []}, "'音' has no words"),
        ({"音": None}, r"aspects\.音: expected a list"),
        ({"音": ["壁", " "]}, r"aspects\.音, entry 2"),
    ],
)
def test_a_bad_mapping_of_aspects_names_its_entry(mapping, problem):
    with pytest.raises(DptextError, match=problem):
        load_aspects(mapping)


def test_an_unknown_aspect_list():
    with pytest.raises(DptextError, match="Choose hotel, product"):
        load_aspects("hotels")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("浴室が未清掃でした", ["掃除"]),
        ("清掃されていない", ["掃除"]),
        ("綺麗ではなかった", ["掃除"]),
        ("こどもが眠れなかった", ["家族", "睡眠"]),
        ("壁がとても薄かった", ["音"]),
        ("味が薄い。壁は白い", []),
        ("ホテルスタッフ", ["人"]),
        ("ドアが開かない", ["故障"]),
        ("ドアが開く", []),
        ("２４時間入れる", ["営業"]),
        ("100円ショップが近い", ["営業"]),
        ("時間がなく、ショップは見ない", []),
        ("自分で運んだ", ["自力"]),
    ],
)
def test_aspects_match_terms_whatever_the_other_rules_leave_out(saved, text, expected):
    lists = """
    掃除: [清掃, きれい]
    家族: [子供]
    睡眠: [眠る]
    音: [壁が薄い]
    人: [スタッフ]
    故障: [開かない]
    自力: [自分]
    営業: [24時間, 100円ショップ]
    """
    aspects = load_aspects(saved("a.yaml", lists, "cp932"))
    rules = TermRules(stop_words=("清掃", "子供", "壁"), parts_of_speech=("adverb",))
    assert aspects_of(text, aspects) == aspects_of(text, aspects, rules) == expected


def test_aspects_follow_synonyms():
    rules = TermRules(synonyms=(("風呂", "湯殿"),))
    assert aspects_of("湯殿が狭い", load_aspects("hotel"), rules) == ["風呂"]


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_word_of_a_built_in_list_finds_its_aspect(name):
    aspects = load_aspects(name)
    assert 8 <= len(aspects.names) <= 15
    assert all(AspectList.title(each, "en").isascii() for each in aspects.names)
    pairs = [(word, aspect) for aspect, words in aspects.record().items() for word in words]
    words = [word for word, _ in pairs]
    found = list_terms([f"はい、{word}。" for word in words], words, TermRules(), aspects=aspects)
    assert set(pairs) - set(found.itertuples(index=False, name=None)) == set()


@pytest.mark.slow
def test_the_command(dptext_command, saved):
    reviews = saved("r.csv", "text\n部屋は狭いが、朝食は美味しかった。\n特になし\n壁が薄いホテル\n")
    config = saved("c.yaml", "terms: {stop_words: [ホテル, 朝食]}")

    def printed(*flags):
        return dptext_command("terms", reviews, "--configfile", config, *flags).stdout.split()

    assert printed() == ["row,term", "1,部屋", "1,狭い", "1,美味しい", "3,壁", "3,薄い"]
    assert printed("--phrases") == ["row,target,opinion", "1,部屋,狭い", "3,壁,薄い"]
    assert printed("--aspects", "hotel") == ["row,aspect", "1,部屋", "1,食事", "3,騒音"]
