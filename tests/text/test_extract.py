import json
import subprocess
import sys

import pytest

from dptext._errors import DptextError
from dptext._text.article.selection import keyword_table
from dptext._text.extract import extract
from dptext._text.tagging import tag

UNGUARDED_SCRIPT = """
import json, sys
from dptext._text import blocks
from dptext._text.article import selection
assert not {"spacy", "sudachipy", "dptext._text.tagging"} & set(sys.modules)

from dptext._text import extract
extract._SIZE_WORTH_A_PROCESS["dictionary"] = 10_000
table = extract.extract(json.load(sys.stdin), "dictionary", 3, workers=2)
assert "joblib" in sys.modules
extract.extract(["宿"], "ginza", 3)
assert "spacy" not in sys.modules
print(json.dumps(table.to_pydict()))
"""


def test_extract_is_tagging_then_selection(corpus):
    expected = keyword_table(tag(corpus, "dictionary"), 3, methods=["corrected"])
    assert extract(corpus, "dictionary", 3) == expected
    assert extract([], "dictionary", 3) == expected[:0]


@pytest.mark.slow
def test_workers_from_an_unguarded_script_without_spacy(corpus, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(UNGUARDED_SCRIPT, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, script],
        input=json.dumps(corpus),
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout) == extract(corpus, "dictionary", 3).to_pydict()
    assert list(tmp_path.iterdir()) == [script]


def test_no_workers():
    with pytest.raises(DptextError, match="1 or more"):
        extract(["宿"], "dictionary", 5, workers=0)
