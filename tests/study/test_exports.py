"""The report's tables as LaTeX."""

from markupsafe import escape

from dptext._study.report.exports import latex_table


def test_small_print_goes_below_its_row():
    latex = latex_table(
        '<table><thead><tr><th>Model</th><th class="number">ε = 1</th></tr></thead>'
        "<tr><th>Naive Bayes</th><td>\n0.812 <small>0.800–0.824</small></td></tr></table>",
        "AUC, 95% intervals",
        "scores",
    )
    assert r"\caption{AUC, 95\% intervals}" in latex
    assert latex.split("{tabular}")[1].splitlines()[:-1] == [
        "{lr}",
        r"\toprule",
        r"Model & $\varepsilon$ = 1 \\",
        r"\midrule",
        r"Naive Bayes & 0.812 \\",
        r" & \footnotesize 0.800--0.824 \\",
        r"\bottomrule",
    ]


def test_a_word_stays_text():
    word = escape("[1]\\input{a_b}&$#\x07<b>")
    latex = latex_table(f"<table><tr><th>Word</th></tr><tr><td>{word}</td></tr></table>", "", "")
    assert r"{[}1]\textbackslash{}input\{a\_b\}\&\$\#\textless{}b\textgreater{} \\" in latex
