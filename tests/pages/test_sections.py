"""The page knows no part by name: whatever a part gives is shown."""

import re
import subprocess
import sys

import pandas as pd
import pytest

from dptext._pages.charts.tables import Ranking, ranked_panels
from dptext._pages.findings import Finding
from dptext._pages.release import release_files
from dptext._pages.sections import Details, Section
from dptext._pages.wording import Text
from dptext._parts.base import Part


class Marks(Part):
    name = "marks"
    title = Text("Punctuation", "記号")
    mechanism = Text("Gaussian noise", "ガウスノイズ")

    def measure(self, corpus, recipe, allowance, found):
        raise AssertionError("a page is made from the tables alone")


class RankedMarks(Marks):
    def findings(self, bundle, say):
        yield Finding(say("They <shout>.", "叫んでいます。"))
        yield Finding(say("They ask.", "尋ねています。"), "negative")

    def sections(self, bundle, say):
        ranking = Ranking(
            file="marks",
            title=say(self.title),
            heading=say("Mark", "記号"),
            measure=bundle.measure(say),
            panels=ranked_panels(bundle, bundle.tables["marks"], "mark", say),
        )
        yield Section("marks", say(self.title), [Details("More", [ranking])])


@pytest.fixture
def files_with(made_up):
    release = made_up(branches=(), months=0)
    rows = [("negative", "<!>", 1234, 1200, 1268, 0.5), ("positive", "007", -3, -9, 4, None)]
    marks = pd.DataFrame(rows, columns=["label", "mark", "count", "low", "high", "share"])
    release.label["split"] = {"marks": release.label["split"]["counts"]}
    tables = {"label_totals": release.tables["label_totals"], "marks": marks}
    return lambda part: release_files(tables, release.label, [part], "en")


def words_of(page, anchor):
    section = re.search(f'<section id="{anchor}">(.*?)</section>', page.decode(), re.DOTALL)[1]
    return " ".join(re.sub("<.*?>", " ", section).split())


def test_a_part_that_says_nothing_of_the_page_gets_its_table_in_both_languages(files_with):
    files = files_with(Marks())
    assert words_of(files["report.html"], "marks") == (
        "Punctuation Label mark Authors share "
        "Negative &lt;!&gt; 1,234 1,200–1,268 0.50 Positive 007 0 0–4 –"
    )
    assert words_of(files["report.ja.html"], "marks").startswith("記号 ラベル mark 投稿者数")
    assert "| 記号 | 50.0% | ガウスノイズ |" in files["PRIVACY.ja.md"].decode()


def test_a_part_gives_findings_and_a_figure_without_the_catalogue(files_with):
    files = files_with(RankedMarks())
    findings = words_of(files["report.html"], "findings")
    assert "The words of negative reviews They ask. Punctuation They &lt;shout&gt;." in findings
    assert "記号 叫んでいます。" in words_of(files["report.ja.html"], "findings")
    assert "Nothing stands clear of the noise for: “Neutral”" in words_of(
        files["report.html"], "marks"
    )
    assert files["marks.png"].startswith(b"\x89PNG")


@pytest.mark.slow
def test_nothing_that_draws_is_imported_until_something_is_drawn():
    code = (
        "import sys, dptext._parts, dptext._pages.release, dptext._pages.plan; print(*sys.modules)"
    )
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    drawing = {"matplotlib", "wordcloud", "networkx", "resvg_py", "PIL"}
    assert drawing & set(ran.stdout.split()) == set()
