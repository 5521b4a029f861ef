"""What must hold of `paper` on the real corpus, whatever PyDP draws."""

import json
import re
import sys
from pathlib import Path

from dptext._tables import read_csv

study = Path(sys.argv[1])
verdicts = read_csv(study / "article/tables/replication.csv").set_index("claim")["verdict"]
print(verdicts.value_counts().to_string())
words = ("良い", "美味しい", "朝食", "満足")
for claim in ("Sentences", *(f"Count of {word}, positive" for word in words)):
    assert verdicts[claim] == "replicated", claim
assert "not measured" not in set(verdicts)
assert json.loads((study / "labeller.json").read_bytes())["accuracy"] >= 0.8
assert len(list(study.glob("article/figures/*"))) == 18
page = (study / "article/report.html").read_text(encoding="utf-8")
numbers = re.findall(r"<strong>(?:Table|Figure) (\d)</strong>", page)
assert "".join(numbers) == "1234567" + "45678", numbers
