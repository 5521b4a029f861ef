"""The stance of each piece of a review: a complaint, a request, praise or none."""

from functools import cache

import numpy as np
import pyarrow.compute as pc
from scipy.special import softmax

from dptext._text.meaning.bank import MODELS, STANCES
from dptext._text.meaning.evidence import PieceEvidence
from dptext._text.meaning.model import ClauseModel

# Stored classifiers name this model. One that scores otherwise needs a new name, with this kept.
STANCE_MODEL = "stances-1"
COMPLAINT, REQUEST, PRAISE = range(len(STANCES))
NO_STANCE = -1
# The model tells only the side. Whether a piece on the unhappy side is a request is grammar.
SIDES = ("none", "unhappy", "happy")

_GOOD = (
    "(?:いい|[良よ][いかさ]|嬉し|うれし|ありがた|有り?難|助か|便利|幸い|最高|ベスト|完璧|楽し|素敵)"
)
_MORE = (
    "(?:もっと|もう少し|もうすこし|もうちょっと|さらに|更に|"
    "より|なお|尚|とても|大変|すごく|個人的には)*"
)
_HOPING = "(?:.{0,2}(?:な|ね|の[にで]|と思|と感|かも|かと|です[がけね]|$|です$)|く思)"
# These ask for something whatever else the piece says.
_PLAIN_WISH = "|".join(
    [
        "(?:欲し|ほし)[いかくで]",
        "[てで](?:いただき|頂き|もらい|貰い)た[いかく]",
        "(?:いただけ|頂け|戴け|もらえ|貰え|くれ)(?:たら|れば|ると|ないで|ませんか|ないか)",
        "(?:希望|要望)(?:します|です|$)",
        "(?:望み|求め|願い)ます|望む$|望まれ",
        "(?:改善|検討|対策|整備|充実|配慮|工夫|拡充|見直し)(?:を|に|が|は)?(?:お願い|下さい|ください|期待|必要|願|す?べき)",
        f"(?:れば|たら|なら|あると|[来き]ると|[えけせてめれ]ると|なると|いと|だと){_MORE}{_GOOD}{_HOPING}",
        f"(?:あると|あれば|あったら){_MORE}(?:助か|便利|嬉し|うれし|ありがた|有り?難)[^っ]",
        f"[てで]も{_GOOD}(?:の?では|かも|かと|かな|と思)",
        "ては(?:いかが|如何|どう)",
        "(?:の充実|の設置|の拡充|の改善|の整備|に期待)$",
    ]
)
# These are as often advice to other customers, so the piece must also lean to the unhappy side.
_DOUBTFUL_WISH = "|".join(
    [
        "[てで](?:ください|下さい)",
        "お願い(?:します|したい|いた|致)",
        f"(?:た|る)(?:方|ほう)が{_GOOD}",
        "べき",
        "必要(?:です|だと|かと|では|かも|がある|$)",
        "ないでしょうか|ないものか|ませんか",
        "(?:あれば|あったら|あると)(?:と|なぁ|なあ|な|$)",
        "(?:あれば|あったら|あると|[来き]ると|増えたら|増えれば).*(?:と思|のでは|ですね)",
    ]
)
_NO_WISH = "(?:欲し|ほし)(?:く[てな]|(?:かった|い)(?:もの|物|商品|品|色|(?:機能|情報)が[あ揃得載]))"
# 美味しい魚が食べたい praises no fish, though また食べたい does.
_OWN_WISH = "(?:美味し|おいし|綺麗|きれい|新鮮|安)[いくな].*[をが].*[べきみ見りい]たい"
# What people write under a question to which they have no answer.
_NOTHING = (
    "(?:な[いし]|無[いし]?$|無[いし]|なかった|無かった|ありません|ございません|ナシ|"
    "(?:思い|おもい)(?:つ|付|当た|あた|浮か)(?:か|き|ら|り|ば|び)(?:ない|ず|ません)|"
    "(?:わ|分)か(?:らない|りません)|見当た(?:らない|りません)|感じ(?:ない|なかった|ません))"
)
_NO_ANSWER = "|".join(
    [
        "^(?:(?:今|いま)の(?:ところ|所)|現状|現在|今回?|特に|とくに|特段|特|別に|何も|なにも|あまり|"
        "不便さ?|不満|問題|要望|意見|不自由|(?:困った|良かった|良い|悪い)(?:こと|事|点|ところ)|"
        f"な?(?:点|こと)|で|に|は|も)*{_NOTHING}(?:です|でした|かな|と思います|が|けど|ね)*$",
        "^(?:特に|とくに|不明|同上|上記|上記の(?:通り|とおり)|上記に同じ|未回答|大丈夫|十分|充分)(?:です)?$",
    ]
)

_CLEAR_CHANCE = 0.8  # of the side opposite to a question's, for an answer to keep that side
_LEAST_CHANCE = 0.55  # of the likelier side, for a piece to have a stance
_CLAUSE_WEIGHT = 0.4


@cache
def stance_model() -> ClauseModel:
    return ClauseModel.load(MODELS / f"{STANCE_MODEL}.npz")


class Stances:
    """For every piece of a batch: how likely it is to be `unhappy` or `happy`, and its stance."""

    def __init__(self, evidence: PieceEvidence) -> None:
        self._clauses = clauses = evidence.clauses
        alone, together = stance_model().scores(
            evidence, [clauses.single_pieces, clauses.whole_clauses]
        )
        # A piece leans with its clause, whose verdict often comes only at the end.
        mixed = (1 - _CLAUSE_WEIGHT) * alone + _CLAUSE_WEIGHT * together[clauses.clause_of_piece]
        _, unhappy, happy = (softmax(mixed, axis=1) * ~clauses.is_bare_noun[:, None]).T

        asks = self._matches(_PLAIN_WISH) & ~self._matches(_NO_WISH)
        asks |= self._matches(_DOUBTFUL_WISH) & (unhappy > _LEAST_CHANCE)
        # What is wished for is not there to be praised.
        self.unhappy = np.where(asks, 1, unhappy)
        self.happy = np.where(asks | self._matches(_OWN_WISH), 0, happy)
        conditions = [asks, self.unhappy > _LEAST_CHANCE, self.happy > _LEAST_CHANCE]
        self.codes = np.select(conditions, [REQUEST, COMPLAINT, PRAISE], NO_STANCE)

    def take_as_answers(self, asked: int) -> None:
        """Give the `asked` stance to each piece that neither shows a stance nor declines to answer.

        A piece on the other side keeps its own stance if that is clear.
        """
        opposite = self.unhappy if asked == PRAISE else self.happy
        is_on_side = self.codes == PRAISE if asked == PRAISE else self.unhappy > _LEAST_CHANCE
        takes = ~is_on_side & (opposite < _CLEAR_CHANCE)
        if asked == REQUEST:
            takes |= self._clauses.ends_in_noun  # 美味しい店 is then a wish, and no praise.
        declines = self._matches(_NO_ANSWER)
        cases = [declines, takes]
        self.codes = np.select(cases, [NO_STANCE, asked], self.codes)
        self.happy = np.select(cases, [0, 1 if asked == PRAISE else 0], self.happy)
        self.unhappy = np.select(cases, [0, 0 if asked == PRAISE else 1], self.unhappy)

    def _matches(self, pattern: str) -> np.ndarray:
        found = pc.match_substring_regex(self._clauses.texts, pattern)
        return found.to_numpy(zero_copy_only=False)

    @property
    def leanings(self) -> np.ndarray:
        """For each review, how far it leans to praise, from -1 to 1. One without words has 0."""
        reviews, n_reviews = self._clauses.review_of_piece, self._clauses.n_reviews
        for_it = np.bincount(reviews, self.happy, n_reviews)
        against = np.bincount(reviews, self.unhappy, n_reviews)
        return (for_it - against) / (for_it + against + 0.25)
