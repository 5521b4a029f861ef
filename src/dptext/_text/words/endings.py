"""What the grammar after a word does to it: negation, ability and difficulty.

The grammar is written as a string of symbols, each followed by a space, so that one pattern covers
every spelling and politeness: 〜ではありません and 〜じゃなかった both hold "ない ".
"""

import re
from functools import lru_cache
from typing import NamedTuple

from dptext._text.words.inflection import PLAIN, VERBS, Ending, Kind
from dptext._text.words.roles import Role, Token

_SYMBOLS = {
    symbol: normal_forms.split()
    for symbol, normal_forms in {
        "ない": "無い ない ず ぬ なし 無し へん 兼ねる",
        "する": "為る 致す 為さる",
        "できる": "出来る",
        "ある": "有る 御座る",
        "いる": "居る おる てる でる いらっしゃる とる",
        "なる": "成る",
        "思う": "思う",
        "感じる": "感ずる",
        "れる": "られる",
        "せる": "させる",
        "にくい": "難い 辛い",
        "やすい": "易い",
        "すぎる": "過ぎる",
        "もらう": "貰う 頂く",
        "くれる": "呉れる 下さる",
        "こと": "事",
        "わけ": "訳 筈 はず 物 もの",
        "ほど": "程",
        "よう": "様",
        "て": "ちゃ",
        "": "ます 」 』 ” 】 ー っ ッ",
    }.items()
}
_SYMBOL_OF = {normal: symbol for symbol, normals in _SYMBOLS.items() for normal in normals}

# Forms that hold ない and deny nothing.
_NO_DENIAL = re.compile(
    "|".join(
        [
            r"(?:ない (?:ば |と |て (?:は )?)?)(?:なる |行く 可 )ない ",  # なければならない
            r"か も (?:知れる |しれる )(?:可 )?ない ",
            r"(?:しか|ほか|他) (?:ある |いる |できる )?ない ",
            r"(?:だけ|ばかり|のみ|どころ) で (?:は )?(?:ある )?ない ",
            r"(?:の|ん) で (?:は )?(?:ある )?ない (?=(?:です |だ |の )*(?:か |\? ))",
            r"(?:くれる |もらう 可 )ない (?=(?:です |だ )*か )",
            r"(?<!で )ない (?=(?:です |だ )*か (?!も |な |と ))",  # ませんか
            r"で (?:は )?(?:ある )?ない (?=(?:です |だ )*か (?!も ))",
            r"ない (?=と 駄目 )",
        ]
    )
)
# 狭いとは思わなかった, when it tells of a surprise.
_UNEXPECTED = re.compile(
    r"(?:と (?:は )?|なんて )思う (?:て )?(?:も )?(?:いる )?ない (?:です )?た "
)
# Here the grammar stops being about the word, and starts on something else.
_END_OF_SCOPE = re.compile(
    r"\| |[、。?] |(?<!\S)(?:ため|為|ところ|所|のに|まで|より) "
    r"|(?<!\S)の (?:で (?!は |も |ない |ある )|に |が |は |も |を )"
    r"|(?<!\S)て (?!(?:は |も )?(?:いる|くれる|もらう|欲しい|行く|来る|見る|置く) "
    r"|(?:は )?(?:ある|ない|なる) )"
)
_AS_VERB = re.compile(r"(?:(?:が|は|も|を|すら|さえ|と) )?(?=(?:する|できる) )")
_ABSENT = re.compile(
    r"(?:(?:が|は|も|の|を|すら|さえ|など|等|なんて|で も) )*"
    r"(?:ある |(?:感じる|する) (?:れる )?|もらう 可 )?(?:なる )?ない "
)
_CANNOT = re.compile(r"(?:が|は|も) できる ない ")
_NOBODY = re.compile(r"(?:(?:が|は|も) )?いる ない ")
_COPULA = re.compile(
    r"(?:で|だ|な|です|すぎる|そう) |と (?:は |も )?(?:言う|思う) |と 言う (?:ほど|わけ) "
)
_BECOMING = re.compile(r"に (?:は |も )?なる ない ")
_ABLE = re.compile(r"(?:する )?(?:できる |こと (?:が |は |も )?できる )")
_DEGREE = re.compile(r"(?:する |できる |れる )*(にくい|やすい|がたい|すぎる) ")
_HARD_TO_SAY = re.compile(r"言う (?:にくい|がたい) ")
_SPECIAL_NEGATIONS = {
    "てもらえない": re.compile(r"(?:する )?て (?:は |も )?もらう 可 ない "),
    "てはいけない": re.compile(r"(?:する )?て (?:は )?(?:行く 可|なる) ない "),
    "てこない": re.compile(r"て 来る (?:なる )?ない "),
    "きれない": re.compile(r"(?:する )?(?:切れる |切る 可 )ない "),
}
_NOT_YET = re.compile(r"(?:て (?:は |も )?(?:いる |ある )?|いる )ない ")


class Traits(NamedTuple):
    """What has to be known of a word to read its grammar."""

    is_potential: bool  # 使える
    is_action: bool  # a noun that takes する
    is_state: bool  # a verb whose 〜ていない is not its 〜ない
    is_surprise: bool  # it comes after こんなに or the like


@lru_cache(maxsize=2**14)
def symbols(grammar: tuple[Token, ...]) -> str:
    return "".join(f"{symbol} " for token in grammar if (symbol := _symbol(token)))


@lru_cache(maxsize=2**12)
def _symbol(token: Token) -> str:
    if token.role is Role.STOP:
        return "?" if token.surface == "?" else "。"
    if token.role is Role.PAUSE:
        return "、"
    if token.role is Role.TE:
        return "て"
    if token.normal == "だ" and token.surface in ("で", "じゃ", "に", "な"):
        return "で" if token.surface == "じゃ" else token.surface
    if token.surface in ("たら", "だら", "なら") and token.tag == "助動詞":
        return "なら"
    if token.lemma in ("がたい", "いける"):
        return "がたい" if token.lemma == "がたい" else "行く 可"
    symbol = _SYMBOL_OF.get(token.normal, token.normal)
    if token.role is Role.CONJUNCTION and symbol not in ("と", "ば"):
        return f"| {symbol}"
    return f"{symbol} 可" if token.is_potential else symbol


@lru_cache(maxsize=2**14)
def read_ending(kind: Kind, grammar: str, traits: Traits) -> tuple[Kind, Ending]:
    """A word's kind in this use, and its ending: with できない, 充電 is a verb."""
    is_potential, is_action, is_state, is_surprise = traits
    grammar = _HARD_TO_SAY.sub("言う ない ", _NO_DENIAL.sub("", grammar))
    unexpected = _UNEXPECTED.search(grammar)
    if unexpected and (is_surprise or kind in VERBS or "ない " in grammar[: unexpected.start()]):
        grammar = grammar[: unexpected.start()]
    grammar = _END_OF_SCOPE.split(grammar, maxsplit=1)[0]
    is_negated = grammar.split().count("ない") % 2 == 1

    if kind in VERBS:
        return kind, _verb_ending(kind, grammar, is_negated, is_potential, is_state)
    as_verb = _AS_VERB.match(grammar)
    is_verb = as_verb and (is_action or not as_verb[0] or _CANNOT.match(grammar))
    if kind is not Kind.I_ADJECTIVE and as_verb and is_verb:
        ending = _verb_ending(Kind.SURU, grammar[as_verb.end() :], is_negated, False, False)
        return (Kind.SURU, ending) if ending.degree or ending.negation else (kind, PLAIN)
    found = _DEGREE.match(grammar)
    degree = found[1] if found and not found.start(1) else ""
    if degree not in ("", "すぎる"):  # a verb's stem that was taken for a noun
        return kind, Ending("", degree, "ない" if is_negated else "")
    if kind is Kind.I_ADJECTIVE:
        is_own = not grammar.startswith(("て ", "できる ")) or grammar.startswith("て 欲しい ")
        return kind, Ending("", degree, "ない" if is_negated and is_own else "")
    return kind, Ending("", degree, _noun_negation(kind, grammar) if is_negated else "")


def _noun_negation(kind: Kind, grammar: str) -> str:
    if kind is Kind.ADVERB:
        return "でない" if re.match(r"で (?:は |も )?(?:ある )?ない ", grammar) else ""
    if _ABSENT.match(grammar) and not grammar.startswith("で "):
        return "がない"
    if _NOBODY.match(grammar):
        return "がいない"
    if _BECOMING.match(grammar):
        return "にならない"
    if re.match(r"で (?:は |も )?(?:する|できる|言う|思う|感じる|いる|なる) ", grammar):
        return ""
    is_predicate = _COPULA.match(grammar) or (
        kind is Kind.NA_ADJECTIVE and grammar.startswith("に ")
    )
    return "でない" if is_predicate else ""


def _verb_ending(
    kind: Kind, grammar: str, is_negated: bool, is_potential: bool, is_state: bool
) -> Ending:
    found = _DEGREE.match(grammar)
    degree = found[1] if found else ""
    own = grammar.removeprefix("する ")
    if is_negated and not degree and own.startswith("たい "):
        degree = "たい"
    if is_negated and not is_potential:
        for negation, pattern in _SPECIAL_NEGATIONS.items():
            if pattern.match(grammar):
                return Ending(negation=negation)
        if is_state and _NOT_YET.match(grammar):
            return Ending(negation="ていない")

    voice = ""
    if own.startswith("せる れる "):
        voice = "forced"
    elif own.startswith("れる "):
        # 食べられる may be potential, passive or polite. Negated, the first two are written alike.
        voice = "passive" if is_negated or kind is Kind.GODAN else ""
    elif (is_potential or _ABLE.match(grammar)) and not degree:
        voice = "potential" if is_negated or kind is Kind.GODAN else ""
    return Ending(voice, degree, "ない" if is_negated else "")
