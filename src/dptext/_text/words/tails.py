"""What the grammar after a word says about its whole clause: that it is a wish, a reason, a quote.

The patterns read the grammar as it is written, so 広ければ has the tail ば.
"""

import re
from enum import IntEnum, auto
from functools import lru_cache

from dptext._text.words.roles import Role, Token


class Tail(IntEnum):
    NONE = auto()
    REQUEST = auto()  # 増やしてほしい, 広ければいい
    DESIRE = auto()  # 食べたい
    DENIAL = auto()  # 悪いところはない
    HEARSAY = auto()  # 安全とされる, 広いはずが
    SUPPOSITION = auto()  # 広ければ, 広いかどうか
    CONDITION = auto()  # 広かったら: the next predicate tells whether this is a wish
    TO = auto()  # あると: the next word tells whether this is a condition or a quote
    QUOTE = auto()  # 広いという
    THING = auto()  # 美味しいものが: the word describes a noun that has no meaning of its own
    REASON = auto()  # 狭いので, and whatever else ends a clause for certain
    ALSO = auto()  # タオルも, 清潔でも
    ALSO_DENIED = auto()  # 歯ブラシもない, 快適でもない
    AND = auto()  # タオルと, タオルや
    AT = auto()  # 宿で, which may also mean "is an inn, and"
    FOR_EXAMPLE = auto()  # 買えたり


_NOT = "(?:な[いかくし]|無|(?:あり|ござい|い)?ませ)"
_TO = "(?<!こ)と(?:は|も)?"  # the particle, and not the end of こと
_RECEIVE = "(?:いただ|頂|もら|貰)"
# The first pattern that is found decides.
_PATTERNS = {
    Tail.REQUEST: [
        "(?:ほし|欲し)(?!くな|くはな|くありま|がる|がっ)",
        "(?:ください|下さい)(?!ま[しす])|べき|ばいい",
        f"{_RECEIVE}(?:[きい]た[いか]|[けえ](?:ると|たら|れば|ませんか|ない(?:でしょう|です)?か(?!ら|っ)))",
        "くれ(?:たら|れば|ませんか|ない(?:でしょう|です)?か(?![らっ])|。)",
        "(?:ば|たら)(?:と思|とおも|な[あぁー]?(?:。|と)|、?。)",
        "^(?:に|を)?して。|^を。|しろ|せよ",
        "^に?な(?:らない|りません)(?:もの)?(?:でしょう|です)?か(?![らっも])",
    ],
    Tail.DESIRE: ["た(?:い|かっ|く(?![なはあも]))(?<!みたい)(?<!がたい)(?!へん)", "てみた[いか]"],
    Tail.DENIAL: [
        f"(?:ところ|所)(?:が|は|も|など|なんて)*{_NOT}",
        f"{_TO}(?:感じ|思)(?:[^、。]*(?:こと|事)[はもが]?|て?い?|られ){_NOT}",
        f"を感じさせ{_NOT}",
        f"どころか|^ほどで[はも]?{_NOT}",
    ],
    Tail.HEARSAY: [
        f"{_TO}(?:され|言われ|いわれ|あっ|あり|ある|思ったら|思いきや|のこと|の事)",
        "かと思(?:っ|いきや|いました)",
        "と(?:思|おも)ってい?(?:た|ました)(?:の|ん)?(?:です)?(?:が|けど|けれど|のに|に|ら)",
        "らし[いく]",
        "(?:はず|筈)",
    ],
    # The どう of かどうか has been passed over, as adverbs are.
    Tail.SUPPOSITION: [
        "(?:(?<![言い]え)ば|なら|(?:あ|てい|でき|出来)ると|(?:あっ|だっ|でき|出来)たら)、?$",
        "かか|のか。$",
    ],
    Tail.CONDITION: ["(?:たら|だら|(?:あっ|なく|(?<![とに])し)ても)、?$"],
    Tail.QUOTE: ["(?:という|と言う|との|っていう)$", "^(?:だ|です)?って$"],
    Tail.AND: ["^(?:と|や|とか)、?$"],
    Tail.TO: [f"{_TO}、?$"],
    Tail.THING: ["(?:ところ|所|もの|物|こと|事)(?:が|は|も|を|に|で|や|など|とか)*、?$"],
    Tail.REASON: ["(?:ので|んで|ため|為|のに|けど|けれど|ですし|だし|^し|^で、)、?$"],
    Tail.ALSO: ["^で?も、?$"],
    Tail.ALSO_DENIED: [f"^で?も(?:して?い?|されて?い?|でき|出来|い)?{_NOT}"],
    Tail.AT: ["^で$"],
    Tail.FOR_EXAMPLE: ["(?:たり|だり)、?$"],
}
_COMPILED = {tail: re.compile("|".join(patterns)) for tail, patterns in _PATTERNS.items()}


@lru_cache(maxsize=2**14)
def read_tail(grammar: tuple[Token, ...], is_noun: bool) -> Tail:
    """`is_noun` tells the と of タオルと from that of 広いと."""
    text = "".join(map(_as_written, grammar))
    for tail, pattern in _COMPILED.items():
        if pattern.search(text) and (is_noun or tail is not Tail.AND):
            return tail
    return Tail.NONE


@lru_cache(maxsize=2**12)
def _as_written(token: Token) -> str:
    if token.role is Role.STOP:
        return "。"
    if token.role is Role.PAUSE:
        return "、"
    if token.is_fixed:  # An expression has lost its spelling: 方がいい is ば, に違いない is らしい.
        return {"ば": "ばいい", "らしい": "だ"}.get(token.normal, token.surface)
    if token.tag == "名詞-助動詞語幹":  # the そう of 広いそうだ, and not of 広そうだ
        return "らしい"
    return "" if token.surface in ("」", "』", "”", "】") else token.surface
