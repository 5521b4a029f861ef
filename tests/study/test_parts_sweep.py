import pytest

from dptext._config.loading import load_config
from dptext._study.parts import sweep

pytestmark = pytest.mark.slow


def test_the_studys_macro_f1_is_that_of_a_release_of_all_classes(sample):
    def macro_f1(classes):
        grid = {"epsilons": [1], "repetitions": 2}
        release = {"classes": classes, "parts": ["counts", "classifier"]}
        config = load_config({"counts": grid, "release": release})
        trials, _ = sweep(sample.head(2000), None, config)
        return trials.query("measure == 'macro_f1'")["value"].tolist()

    of_all_classes = macro_f1("all")
    assert len(of_all_classes) == 2
    assert macro_f1("two") == pytest.approx(of_all_classes)
