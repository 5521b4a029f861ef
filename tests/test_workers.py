import os
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest
from scipy import stats

from dptext._errors import DptextError
from dptext._privacy.noise import SecureNoise
from dptext._workers import ALONE, Workers

pytestmark = pytest.mark.slow

CALLER = """
import os, time
from dptext._workers import Workers
workers = Workers(2)
workers.start(2, "os")
print(workers.submit(lambda _: os.getpid(), None).result(), flush=True)
time.sleep(600)
"""


@pytest.fixture(scope="module")
def workers():
    with Workers(2) as started:
        started.start(8, "dptext._privacy.noise")
        yield started


def test_results_come_in_order_from_this_process_and_no_more_helpers_than_allowed(workers):
    results = list(workers.map(lambda number: (number, os.getpid()), range(50)))
    assert [number for number, _ in results] == list(range(50))
    assert len({process for _, process in results} | {os.getpid()}) == 2


def test_a_task_is_sent_as_it_was_when_it_was_given(workers):
    growing, lengths = [], []
    for _ in range(50):
        lengths.append(workers.submit(len, growing))
        growing.append(0)
    assert [length.result() for length in lengths] == list(range(50))


def test_a_helper_that_has_loaded_much_is_kept(workers):
    def hold_much(_):
        sys.held = b"x" * 400_000_000
        time.sleep(1.1)  # loky looks once a second
        return os.getpid()

    def let_go(_):
        vars(sys).pop("held", None)
        return os.getpid()

    assert workers.submit(hold_much, None).result() == workers.submit(let_go, None).result()


def test_a_process_that_is_alone_starts_no_other():
    ALONE.start(8, "os")
    assert set(ALONE.map(lambda _: os.getpid(), range(5))) == {os.getpid()}


def test_a_shared_draw_keeps_each_value_in_place_and_has_independent_noise(workers):
    values = 1000.0 * np.arange(20_000).reshape(2, -1)
    own, helpers = noise = SecureNoise(workers).gaussian(values, 3.0) - values
    assert all(stats.kstest(half / 3, "norm").pvalue > 1e-9 for half in noise)
    assert abs(np.corrcoef(own, helpers)[0, 1]) < 0.06  # six standard errors


def test_a_helper_that_is_killed_is_explained():
    with pytest.raises(DptextError, match="lack of memory"), Workers(2) as workers:
        workers.start(2, "os")
        workers.submit(os._exit, 1).result()


def test_a_helper_ends_when_its_caller_is_killed():
    command = [sys.executable, "-c", CALLER]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as caller:
        helper = psutil.Process(int(caller.stdout.readline()))
        caller.kill()

    def is_alive():
        try:
            return helper.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 120
    while is_alive() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not is_alive()
