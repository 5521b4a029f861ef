"""A change reruns what it affects, and nothing else."""

import os
import shutil
import signal
import subprocess
import time

import pandas as pd
import pytest

from dptext._tables import read_csv

pytestmark = pytest.mark.slow

SCORES, OVERLAP = "corrected/tables/classification", "article/tables/overlap"
COUNTS = "corrected/tables/true_counts"
MODELS = ["majority", "logistic_regression", "vector_logistic"]


def test_a_second_run_does_nothing_but_give_the_answer(project):
    assert project.run() == set()
    assert "Nothing to be done" in project.printed
    assert str(project.study / "report.html") in project.printed


def test_a_new_epsilon_computes_only_its_cells(project):
    cells = "*/*/**/[0-9].[jp]*"
    before, old = project.stamps(cells), read_csv(project.study / f"{SCORES}.csv")
    grid = {"epsilons": [1, 3, 30]}
    rules = project.run(SCORES, OVERLAP, counts=grid, classification=grid)
    assert rules == {"fit", "classification", "noisy_counts", "overlap"}
    after, new = project.stamps(cells), read_csv(project.study / f"{SCORES}.csv")
    assert before and before.items() <= after.items()
    assert {path.parent.name for path in after.keys() - before.keys()} == {"3.0"}
    pd.testing.assert_frame_equal(new[new["epsilon"] != 3].reset_index(drop=True), old)


def test_a_new_model_runs_alone_and_again_when_its_code_changes(project):
    module = project.folder / "my_models.py"
    module.write_text("from dptext.examples import random_forest\n")
    forest = {"name": "forest", "factory": "my_models:random_forest", "options": {"max_depth": 3}}
    config = {"classification": {"models": [*MODELS, forest]}}
    before = project.stamps("*/scores/*")
    assert project.run(SCORES, **config) == {"fit_store", "fit", "classification"}
    scores = read_csv(project.study / f"{SCORES}.csv").query("model == 'forest'")
    assert set(scores["epsilon"]) == {1, 30, float("inf")}
    assert set(scores["neighbours"]) == {"unverified", "none"}
    module.write_text("from dptext.examples import random_forest  # edited\n")
    assert project.run(SCORES, **config) == {"fit_store", "fit", "classification"}
    assert before.items() <= project.stamps("*/scores/*").items()


def test_an_edit_of_the_pages_redraws_but_neither_retags_nor_refits(project):
    module = project.command.clone / "src/dptext/_pages/new.py"
    module.touch()
    rules = project.run(flags=["-n"])
    module.unlink()
    not_plots = {rule for rule in rules if not rule.startswith("plot_")}
    assert not_plots == {"provenance", "report"} < rules


def test_a_job_keeps_blas_to_its_one_thread(project, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    (project.folder / "spy.py").write_text(
        "import threadpoolctl\n"
        "from dptext.examples import random_forest\n"
        "print('threads', {pool['num_threads'] for pool in threadpoolctl.threadpool_info()})\n"
    )
    project.run(SCORES, classification={"models": ["spy:random_forest"], "epsilons": [1]})
    assert "threads {1}" in project.printed


def test_seeded_tables_do_not_depend_on_jobs_shards_or_the_rest_of_the_grid(project):
    tables = [OVERLAP, "corrected/tables/private_top_words"]
    before = [(project.study / f"{table}.csv").read_bytes() for table in tables]
    old = read_csv(project.study / f"{SCORES}.csv")
    shutil.rmtree(project.out)
    changes = {"shards": {"tagging": 1, "fits": 2}, "classification": {"epsilons": [30]}}
    project.run(SCORES, *tables, flags=["-j", "1"], **changes)
    assert [(project.study / f"{table}.csv").read_bytes() for table in tables] == before
    kept = old[old["epsilon"] != 1].reset_index(drop=True)
    pd.testing.assert_frame_equal(read_csv(project.study / f"{SCORES}.csv"), kept, check_exact=True)


def test_unseedable_draws_are_stored_and_tables_rebuilt_from_them(project):
    project.run(OVERLAP, counts={"noise": "pydp"})
    top_words = project.study / "article/tables/private_top_words.csv"
    first = top_words.read_bytes()
    shutil.rmtree(project.study)
    (project.private / "article/draws.parquet").unlink()
    project.run(OVERLAP, counts={"noise": "pydp"})
    assert top_words.read_bytes() == first


def test_appended_reviews_are_noticed_and_old_blocks_kept(project, sample):
    before, old = project.stamps("tokens/*.parquet"), project.file.stat()
    sample.head(950).to_csv(project.file, index=False)
    os.utime(project.file, ns=(old.st_atime_ns, old.st_mtime_ns))
    project.run(COUNTS)
    assert read_csv(project.study / "corrected/tables/labels.csv")["reviews"].sum() == 950
    assert len(before) > 2
    after = project.stamps("tokens/*.parquet")
    assert len(before.items() - after.items()) <= 1
    assert sum(len(pd.read_parquet(path)) for path in after) == 950


def test_another_file_with_the_same_stem_replaces_a_study_only_when_told_to(project, sample):
    other, report = project.folder / "may" / project.file.name, project.study / "report.html"
    other.parent.mkdir()
    before, arguments = report.stat().st_mtime_ns, project.arguments()[2:]
    shutil.copy(project.file, other)
    project.command("run", other, *arguments, "-n", cwd=project.folder)
    sample.tail(300).to_csv(other, index=False)
    refusal = project.command("run", other, *arguments, cwd=project.folder, ok=False).stderr
    assert "the study of a different file" in refusal and str(project.file) in refusal
    assert report.stat().st_mtime_ns == before
    told = project.command("run", other, *arguments, "-n", "--forceall", cwd=project.folder)
    assert "This run replaces it" in told.stderr


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_the_same_command_resumes_after_an_interruption(project, sample, stop):
    shutil.rmtree(project.out)
    sample.head(2500).to_csv(project.file, index=False)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    arguments = project.arguments(COUNTS)
    with project.command.start(
        *arguments, cwd=project.folder, start_new_session=True, **quiet
    ) as run:
        while not (kept := project.stamps("tokens/*.parquet")):
            assert run.poll() is None
            time.sleep(0.02)
        os.killpg(run.pid, stop)
    assert not (project.study / f"{COUNTS}.csv").exists()
    project.run(COUNTS)
    assert kept.items() < project.stamps("tokens/*.parquet").items()
    assert read_csv(project.study / "corrected/tables/labels.csv")["reviews"].sum() == 2500
