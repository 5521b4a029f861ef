"""The privacy label in words, for PRIVACY.md and for the legal reader of the page alike."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dptext._pages.labels import label_looks
from dptext._pages.wording import COUNTED, UNIT, UNITS, Language, Text, Wording, one_line
from dptext._tables import markdown_text

_PARTS = {
    "counts": Text("Words", "語の頻度"),
    "totals": Text("Label totals", "ラベル別の合計"),
    "phrases": Text("Phrases", "フレーズ"),
    "pairs": Text("Word pairs", "語の共起"),
    "aspects": Text("Aspects", "観点"),
    "groups": Text("Groups", "グループ・期間"),
    "mean": Text("Mean", "平均"),
    "classifier": Text("Classifier", "分類器"),
}
_MECHANISMS_JA = {
    "counts": "ガウスノイズとしきい値で語を選び、新たなガウスノイズを加えて数え直す",
    "mean": "範囲を制限した合計と件数にガウスノイズを加える",
    "classifier": "大きさを制限した勾配にガウスノイズを加える",
    "phrases": "選ばれた語から作るすべての候補にガウスノイズを加える",
    "pairs": "選ばれた語から作るすべての候補にガウスノイズを加える",
}
_SPLIT_HEADINGS = (
    Text("Part", "対象"),
    Text("Share of ρ", "ρ の配分"),
    Text("Mechanism", "方法"),
)
_ABOUT = {
    "publisher": Text("Publisher", "公開者"),
    "purpose": Text("Purpose", "目的"),
    "contact": Text("Contact", "問い合わせ先"),
    "settings_chosen": Text("How the settings were chosen", "設定の決め方"),
}
_NOT_COVERED = (
    Text(
        "Facts about people in general, such as “guests dislike the bath”. To publish those is the "
        "purpose, and they may suggest things about any guest.",
        "「風呂への不満が多い」といった全体の傾向。"
        "これを伝えることが公開の目的であり、傾向から個人について推測されることは防げません。",
    ),
    Text(
        "One person behind several ids, and people whom others write about. A name that many "
        "reviews mention can be published.",
        "複数のIDを使う人や、他人のレビューに書かれた人。"
        "多くのレビューに現れる名前は、公開されることがあります。",
    ),
    Text(
        "Settings that were chosen by looking at the same data, such as ε, labels, word "
        "lists and groups.",
        "同じデータを見て決めた設定（ε、ラベル、語のリスト、グループなど）から分かること。",
    ),
    Text(
        "Earlier processing that mixes reviews, such as removing duplicates or labelling them with "
        "a model trained on them. The guarantee is for the file as it was given.",
        "重複の除去や、同じレビューで学習したモデルによるラベル付けなど、"
        "複数のレビューにまたがる前処理。保証の対象は、入力された時点のファイルです。",
    ),
    Text(
        "The original reviews, the publisher's logs and trial runs, and anything else published "
        "from the same data that is not in the total above.",
        "元のレビュー、公開者の手元にあるログや試算、"
        "および同じデータから公開されたもののうち上記の累計に含まれないもの。",
    ),
    Text(
        "The same results published again as if they were new, which shows that the data "
        "did not change.",
        "同じ結果を新しいものとして再び公開した場合に、データが変わっていないと分かること。",
    ),
    Text(
        "The rare failure that δ allows for, such as publishing a word that only one person used.",
        "δ が見込んでいるまれな事象（1人しか使っていない語が公開される、など）。",
    ),
)
EXAMPLE = Text(
    "This is an example, made from synthetic reviews that no person wrote. No budget was spent.",
    "これは合成レビューから作った見本です。実在の人の投稿は含まず、予算も消費していません。",
)


@dataclass(frozen=True)
class Passage:
    title: str
    paragraphs: Sequence[str] = ()
    points: Sequence[str] = ()
    table: Sequence[Sequence[str]] = ()  # the first row is the heading
    warning: str = ""


def part_name(part: str) -> Text:
    return _PARTS.get(part, Text(part, part))


def best_guess(epsilon: float, delta: float) -> float:
    """How often any guess can be right, at even odds, on whether a unit is in the data."""
    odds = math.exp(-epsilon)
    return (1 + delta * odds) / (1 + odds)


def guess_bound(epsilon: float, delta: float) -> str:
    """`best_guess` as a percentage, rounded up so that it stays a bound."""
    return f"{math.ceil(best_guess(epsilon, delta) * 10_000) / 100:g}%"


def weakness(epsilon: float, delta: float, say: Wording) -> str:
    """A warning, if the bound is too weak to mean much."""
    warning = say(
        "At this ε the bound is so close to certainty that it promises little.",
        "この ε では上限がほぼ100%となり、保証としての意味はわずかです。",
    )
    return warning if best_guess(epsilon, delta) > 0.99 else ""


def bound_sentence(epsilon: float, delta: float, unit: Text, say: Wording) -> str:
    """The strength of an advised ε in brief, for the plan and the study."""
    bound = say(
        "At this ε and δ = {0:g}, an outsider's even-odds guess at whether one {1} is in the data "
        "is right at most {2} of the time.",
        "この ε と δ = {0:g} では、"
        "ある{1}がデータに含まれるかを第三者が五分五分の状態から当てる確率は、最大で{2}です。",
        *(delta, unit, guess_bound(epsilon, delta)),
    )
    return say.sentences([bound, weakness(epsilon, delta, say)])


def _large_number(value: float) -> Text:
    myriads = ((1e12, "兆"), (1e8, "億"), (1e4, "万"))
    size, name = next((pair for pair in myriads if value * 1.001 >= pair[0]), (1, ""))
    return Text(f"{value:,.0f}", f"{value / size:.4g}{name}")


def cost_text(epsilon: float, delta: float, say: Wording) -> str:
    return say("ε = {:.6g} and δ = {:.6g}", "ε = {:.6g}、δ = {:.6g}", epsilon, delta)


class Guarantee:
    def __init__(self, label: Mapping[str, Any], language: Language) -> None:
        self.label, self.say = label, Wording(language)
        self.unit, self.units = UNIT[label["unit"]], UNITS[label["unit"]]
        self.public = label["treated_as_public"]
        self.bound = guess_bound(label["epsilon"], label["delta"])

    def _label_names(self, labels: Sequence[str]) -> str:
        looks = label_looks(self.public["labels"])
        return self.say.listed(looks[label].name for label in labels)

    def _protected(self) -> Passage:
        say, label = self.say, self.label
        by_author = label["unit"] == "author"
        said = [
            say(
                "The files of this release are together differentially private, with {0} for each "
                "{1}. They quote no review, and random noise is part of every number that comes "
                "from the reviews.",
                "今回公開するファイルは全体として、{1}ごとに {0} の差分プライバシーを満たします。"
                "レビューの本文は含まず、"
                "レビューに由来するすべての数値に乱数のノイズが入っています。",
                *(cost_text(label["epsilon"], label["delta"], say), self.unit),
            ),
            say(
                "If {} were added or removed, any outcome would be at most e^ε times as "
                "likely, plus "
                "δ. That limits what the release adds to anyone's knowledge of that {}, even if "
                "they know all the rest of the data.",
                "{}を加えても除いても、どの結果が出る確率も、e^ε 倍して δ を足した値を超えません。"
                "そのため、ほかのデータをすべて知っている人に対しても、"
                "その{}について新たに分かることは限られます。",
                Text("one author, with all their reviews,", "投稿者1人（その人の全レビュー）")
                if by_author
                else Text("one review", "レビュー1件"),
                self.unit,
            ),
        ]
        if by_author and label["unit_column"]:
            said.append(
                say(
                    "An author here is one value of the column “{}”.",
                    "ここでの投稿者とは、列「{}」の値が同じものを指します。",
                    label["unit_column"],
                )
            )
        warning = say(
            "This protects single reviews, not people. A person who wrote k reviews is protected "
            "only at k times ε, and with a larger δ.",
            "保護の単位は個々のレビューであり、人ではありません。"
            "k 件のレビューを書いた人については、ε が k 倍になり、δ も大きくなります。",
        )
        title = say("Who is protected, and from what", "誰を、何から守るのか")
        return Passage(title, said, warning="" if by_author else warning)

    def _strength(self) -> Passage:
        say, label = self.say, self.label
        said = say(
            "Suppose that an outsider must guess whether one {0} is in the data, and that it is as "
            "likely as not. Without this release they are right 50% of the time. With it, whatever "
            "their method, they are right at most {1} of the time. That is e^ε/(1 + e^ε) with an "
            "allowance for δ, or exactly (e^ε + δ)/(1 + e^ε). It is a ceiling for the worst case, "
            "not a forecast.",
            "ある{0}がデータに含まれているかどうかを、第三者が五分五分の状態から当てるとします。"
            "この公開がなければ、正答率は50%です。"
            "公開された結果をどのように使っても、正答率は最大で{1}です。"
            "これは e^ε/(1 + e^ε) に δ の分を加えた値 (e^ε + δ)/(1 + e^ε) で、"
            "最悪の場合の上限であり、予測値ではありません。",
            *(self.unit, self.bound),
        )
        rare = say(
            "ε limits how far one {} can sway the results: smaller is stronger. δ is the small "
            "allowance by which that limit may fail, here about 1 in {}.",
            "ε は、ある{}が結果に与える影響の上限で、小さいほど保護が強くなります。"
            "δ はその上限からのわずかな逸脱を認める量で、今回は約{}分の1です。",
            *(self.unit, _large_number(1 / label["delta"])),
        )
        warning = weakness(label["epsilon"], label["delta"], say)
        return Passage(
            say("How strong the protection is", "保護の強さ"), [said, rare], warning=warning
        )

    def _total(self) -> Iterator[str]:
        say, total = self.say, self.label["total_spent"]
        if self.label["example"]:
            yield say(EXAMPLE)
            return
        if series := self.label["series"]:
            yield say(
                "This is edition {1} of at most {2} in the series “{0}”. The ε and δ "
                "above cover all "
                "of its editions together. {3}",
                "これはシリーズ「{0}」（最大{2}回）の第{1}回です。"
                "上記の ε と δ は、シリーズの全回を合わせた値です。{3}",
                *(series["name"], series["number"], series["editions"]),
                Text(
                    "Each edition reads a period of its own, so a review is in only one, provided "
                    "that its date does not change.",
                    "各回は互いに重ならない期間を対象とするため、日付が変わらない限り、"
                    "1件のレビューが使われるのは1回だけです。",
                )
                if series["disjoint"]
                else Text("The editions share that budget.", "この予算を各回で分け合っています。"),
            )
        said = say(
            "Including this one, {0} release{4} of this dataset {5} spent {1} for each {2}, of a "
            "budget of {3}.",
            "このデータセットの公開は今回を含めて{0}回で、累計は{2}ごとに {1} です（予算は {3}）。",
            total["releases"],
            cost_text(total["epsilon"], total["delta"], say),
            UNIT[total["unit"]],
            cost_text(total["budget"], total["delta_budget"], say),
            *(("", "has") if total["releases"] == 1 else ("s", "have")),
        )
        together = say(
            "For someone who sees them all, the bound on a guess about one {} is {}.",
            "そのすべてを見た人の場合、{}についての正答率の上限は{}です。",
            *(UNIT[total["unit"]], guess_bound(total["epsilon"], total["delta"])),
        )
        yield say.sentences([said, together if total["epsilon"] > self.label["epsilon"] else ""])
        if total["unit"] != self.label["unit"]:
            yield say(
                "The releases did not all protect the same people, so the total holds for single "
                "reviews only.",
                "公開ごとに保護の単位が異なるため、"
                "累計が成り立つのは個々のレビューについてだけです。",
            )
        elif total["unit"] == "author" and total.get("unit_column"):
            yield say(
                "The total is for each author as named by the column “{}”.",
                "累計は、列「{}」が示す投稿者ごとの値です。",
                total["unit_column"],
            )
        if total.get("assumed_releases"):
            yield say(
                "Of the earlier releases, {} did not record an author column. The total holds only "
                "if the same people were protected there.",
                "過去の公開のうち{}回は、投稿者の列を記録していません。"
                "累計が成り立つのは、それらが同じ人々を保護していた場合に限ります。",
                total["assumed_releases"],
            )

    def for_everyone(self) -> list[Passage]:
        say, about = self.say, self.label["about"]
        no_law = say(
            "This describes a mathematical property. It makes no claim that any law or "
            "regulation is met.",
            "以上は数学的な性質の説明であり、いかなる法令への適合を主張するものでもありません。",
        )
        passages = [
            self._protected(),
            self._strength(),
            Passage(say("All releases together", "これまでの公開との合計"), list(self._total())),
            Passage(
                say("What is not covered", "保証の対象外となるもの"),
                points=[say(limit) for limit in _NOT_COVERED],
                warning=no_law,
            ),
        ]
        stated = [
            say("{}: {}", "{}：{}", name, about[key]) for key, name in _ABOUT.items() if about[key]
        ]
        if stated:
            passages.append(
                Passage(say("Stated by the publisher", "公開者による記載"), points=stated)
            )
        return passages

    def _split(self) -> Passage:
        say, label = self.say, self.label
        table = [[say(heading) for heading in _SPLIT_HEADINGS]]
        for part, cost in label["split"].items():
            mechanism = Text(
                cost["mechanism"], _MECHANISMS_JA.get(part, "集計値にガウスノイズを加える")
            )
            table.append([say(part_name(part)), f"{cost['share']:.1%}", say(mechanism)])
        accounting = label["accounting"]
        shared = say(
            "All noise is Gaussian, and comes from OpenDP's secure samplers. The parts share one "
            "budget in zero-concentrated differential privacy (zCDP), ρ = {:.4g}, which is turned "
            "into ε once, with δ = {:.3g}.",
            "ノイズはすべてガウスノイズで、OpenDP の安全なサンプラーで生成しています。"
            "各対象は zCDP（ゼロ集中差分プライバシー）の一つの予算 ρ = {:.4g} を分け合い、"
            "これを δ = {:.3g} で一度だけ ε に換算します。",
            *(accounting["rho"], accounting["conversion_delta"]),
        )
        selecting = say(
            "Selecting words takes δ = {:.3g} more.",
            "語の選択には別に δ = {:.3g} を使います。",
            accounting["selection_delta"],
        )
        edition = say(
            "ρ and the table are this edition's alone; the series' ε comes from all editions' ρ.",
            "ρ と表は今回の分だけの値で、シリーズの ε は全回の ρ から求めています。",
        )
        is_shared = bool(label["series"] and not label["series"]["disjoint"])
        selects = accounting["selection_delta"] > 0
        said = [say.sentences([shared, selecting * selects, edition * is_shared])]
        if free := label["derived_from_counts"]:
            said.append(
                say(
                    "Made from the noisy values alone, at no further cost: {}.",
                    "次のものはノイズ付きの値だけから作るため、追加の消費はありません：{}。",
                    say.listed(free),
                )
            )
        return Passage(say("How the budget was shared", "予算の配分"), said, table=table)

    def _bounds(self) -> Iterator[str]:
        say, bounds = self.say, self.label["contribution_bounds"]
        yield say(
            "Counts are estimated numbers of {1}: each {0} adds at most 1 to a count. One that "
            "touches very many counts is weighted down. The noisy counts are then scaled up by a "
            "noisy estimate of the weight lost, and their intervals are widened for it.",
            "数値は{0}数の推定値です。各{0}が一つの数値に加えるのは最大で1です。"
            "非常に多くの語や項目に該当する{0}は重みを下げて数え、"
            "減った分をノイズ付きの推定値で補正し、その分だけ区間を広げています。",
            *(self.unit, self.units),
        )
        if "counts" in self.label["split"]:
            yield say(
                "At most {1} (word, label) pairs are counted from each {0}. Any more are left out "
                "of the word counts and their intervals.",
                "各{0}から数える（語, ラベル）の組は、最大{1}個です。"
                "それを超える分は、語の数値にも区間にも含まれません。",
                *(self.unit, bounds["word_label_pairs_per_unit"]),
            )
        yield say(
            "Each {} has a total weight of 1 in the label totals, and in any mean or classifier.",
            "ラベル別の合計、平均、分類器では、各{}の重みは合計で1です。",
            self.unit,
        )
        if bounds["value_bounds"]:
            yield say(
                "Values of {} are clipped to the range {:g} to {:g}.",
                "{}の値は、{:g}から{:g}の範囲に切り詰めます。",
                *(self.public["mean_column"], *bounds["value_bounds"]),
            )

    def _public(self) -> Iterator[str]:
        say, public = self.say, self.public
        yield say("The labels: {}.", "ラベルの種類：{}", self._label_names(public["labels"]))
        if public["aspects"]:
            yield say(
                "The aspects and their word lists: {}.",
                "観点とその語のリスト：{}",
                say.listed(public["aspects"]),
            )
        for group in public["groups"] or ():
            keys = group["keys"]
            named = (
                say("{} to {}", "{}〜{}", keys[0], keys[-1])
                if group["period"]
                else say.listed(keys)
            )
            yield say("The groups of {}: {}.", "{}の区分：{}", group["column"], named)
        if public.get("period_column"):
            yield say(
                "The period: only reviews whose {} falls in {} were read.",
                "対象期間：{}が {} に含まれるレビューだけを集計",
                *(public["period_column"], self.label["edition"]),
            )
        yield say(
            "The bounds and settings, with any stop words and synonyms, and which columns "
            "the file has.",
            "上限と設定（除外語や同義語を含む）、およびファイルにどの列があるか",
        )
        yield say(
            "The language model {} with its word vectors, and the dictionary {}.",
            "言語モデル {} とその単語ベクトル、辞書 {}",
            *(public["language_model_and_vectors"], public["dictionary"]),
        )

    def _reading(self) -> Passage:
        say, label = self.say, self.label
        said = [
            say(
                "Intervals (low and high in the CSV files) are 95% intervals for the noise. They "
                "do not say how well the reviewers stand for anyone else. Noise can make a count "
                "negative; pages and figures show that as 0.",
                "区間（CSV の low と high）は、ノイズによる誤差の95%区間です。"
                "投稿者が利用者全体を代表しているかどうかは表しません。"
                "ノイズにより数値が負になることがあり、ページと図では0と表示します。",
            )
        ]
        if label["selection_threshold"]:
            said.append(
                say(
                    "A new word needs at least about {1} to be published, and several times that "
                    "in long reviews, so a word that is missing may still have been used.",
                    "新しい語が公開されるには、少なくとも{1}ほど（長いレビューではその数倍）の"
                    "{0}に使われている必要があります。"
                    "載っていない語が、使われていないとは限りません。",
                    *(self.units, say(COUNTED[label["unit"]], f"{label['selection_threshold']:,}")),
                )
            )
        warning = ""
        if label["labels_without_words"] and "counts" in label["split"]:
            warning = say(
                "No word could be released for: {0}. Too few {1} share a word there to "
                "hide any one "
                "of them. More data, fewer labels or parts, a larger ε, or aspects, which need no "
                "threshold, would help. Each new release spends more of the budget.",
                "公開できる語がなかったラベル：{0}。"
                "同じ語を使った{1}が少なく、個々の{1}を隠せないためです。"
                "データを増やす、ラベルや公開対象を絞る、ε を大きくする、"
                "しきい値の要らない観点を使う、のいずれかが有効です。"
                "公開をやり直すたびに予算を消費します。",
                *(self._label_names(label["labels_without_words"]), self.units),
            )
        return Passage(say("Reading the numbers", "数値の読み方"), said, warning=warning)

    def for_specialists(self) -> list[Passage]:
        say = self.say
        private = say(
            "The number of rows and the vocabulary were not treated as public. These were:",
            "行数と語彙は公開情報として扱っていません。公開情報として扱ったのは次のものです。",
        )
        return [
            self._split(),
            Passage(say("Contribution bounds", "寄与の上限"), points=list(self._bounds())),
            Passage(
                say("Treated as public", "公開情報として扱ったもの"),
                [private],
                list(self._public()),
            ),
            self._reading(),
        ]

    def markdown(self) -> str:
        def plain(text: str) -> str:
            return markdown_text(one_line(text))

        say, edition = self.say, self.label["edition"]
        blocks = [
            f"# {say('Privacy label', 'プライバシーラベル')}"
            + (f": {plain(edition)}" if edition else "")
        ]
        for passage in self.for_everyone() + self.for_specialists():
            rows = ["| " + " | ".join(map(plain, row)) + " |" for row in passage.table]
            if rows:
                rows.insert(1, "|---" * len(passage.table[0]) + "|")
            blocks += [
                f"## {passage.title}",
                *map(plain, passage.paragraphs),
                "\n".join(f"- {plain(point)}" for point in passage.points),
                "\n".join(rows),
                passage.warning and f"> {plain(passage.warning)}",
            ]
        made = say(
            "Made by dptext {}. `privacy.json` holds the same facts for programs.",
            "dptext {} で作成しました。同じ内容を `privacy.json` にも収めています。",
            self.label["dptext_version"],
        )
        return "\n\n".join(filter(None, [*blocks, made])) + "\n"
