"""The words that only the audit's own page uses."""

from dptext._audit.wording import both

PAGE = {
    "title": both("Privacy audit of a synthetic table", "合成データのプライバシー監査"),
    "risk": both(
        "Risk: the table gives away training rows", "リスクあり：学習データが漏れています"
    ),
    "ok": both("OK: no leak was found", "問題なし：漏えいは見つかりませんでした"),
    "inconclusive": both(
        "Inconclusive: a leak is neither shown nor ruled out",
        "判定不能：漏えいを確認も否定もできません",
    ),
    "because_risk": both(
        "It shows more about the people it was made from than about other real people, by: {}.",
        "次の指標で、学習に使われた人の情報が、それ以外の人の情報より多く読み取れました：{}。",
    ),
    "because_ok": both(
        "Every measure taken rules out a material difference between the people it was made from "
        "and other real people.",
        "測定したどの指標でも、学習に使われた人とそれ以外の人の間に大きな差はありませんでした。",
    ),
    "because_inconclusive": both(
        "Do not read this as a pass. Still open: {}.",
        "合格とは見なさないでください。判定できなかった指標：{}。",
    ),
    "not_measured": both("Not measured: {}.", "未測定の指標：{}。"),
    "none": both("all measures", "すべて"),
    "separator": both("; ", "、"),
    "measures": both("Measures", "指標"),
    "measure": both("Measure", "指標"),
    "verdict": both("Verdict", "判定"),
    "value": both("Value", "値"),
    "baseline": both("Baseline", "基準値"),
    "excess": both("Excess", "超過"),
    "margin": both("Margin", "許容幅"),
    "to": both(" to ", "〜"),
    "excess_is": both("Excess: {}.", "超過：{}。"),
    "reading": both("How to read this", "読み方"),
    "reading_excess": both(
        "The baseline is what held-out real rows score. The excess is how much more the synthetic "
        "table shows about training rows than about held-out rows, so that what is true of "
        "everyone does not count as a leak. Ranges are 95% intervals.",
        "基準値はホールドアウト（生成に使っていない実データ）での値です。超過は、合成データから"
        "読み取れる情報が、ホールドアウト行より学習行でどれだけ多いかを表します。誰にでも当てはまる"
        "傾向は漏えいに数えません。範囲は95%区間です。",
    ),
    "reading_verdict": both(
        "Risk means an excess that chance does not explain. OK means that the whole interval of "
        "the excess is below the margin. If the real rows were split at random, rows that the "
        "generator never saw get a risk on some measure in at most {} of audits.",
        "「リスクあり」は偶然では説明できない超過があること、「問題なし」は超過の区間全体が許容幅を"
        "下回ることを意味します。実データの分割が無作為であれば、生成に使っていない実データが"
        "いずれかの指標で誤って「リスクあり」となる確率は{}以下です。",
    ),
    "inputs": both("What was compared", "比較したデータ"),
    "table": both("Table", "表"),
    "file": both("File", "ファイル"),
    "rows": both("Rows", "行数"),
    "authors": both("Authors", "投稿者数"),
    "train": both("Training", "学習データ"),
    "holdout": both("Held out", "ホールドアウト"),
    "synthetic": both("Synthetic", "合成データ"),
    "number": both("Numbers", "数値"),
    "date": both("Dates", "日付"),
    "category": both("Categories", "カテゴリ"),
    "identifier": both(
        "Ids and free text (checked for exact reuse only)", "ID・自由記述（完全一致のみ検査）"
    ),
    "counter": both(
        "Left out (they follow the files' order, or repeat between the real files)",
        "除外した列（ファイル内の順序に従う、または実データの表の間で重複）",
    ),
    "known": both("Known to the attacker", "攻撃者が知っている列"),
    "secret": both("Secret", "秘密の列"),
    "seed": both("Seed", "シード"),
}
