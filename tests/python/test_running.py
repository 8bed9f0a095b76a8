"""Threads, signals, forks and progress."""

import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from forests import forest
from numpy.testing import assert_array_equal

PRELUDE = """
import os, signal, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
import numpy as np
from rocwood import RocForestClassifier as Forest
rng = np.random.default_rng(0)
X, y = rng.normal(size=(20_000, 10)), rng.random(20_000) < 0.5
"""


def start(code):
    words = [sys.executable, "-c", PRELUDE + code]
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(process):
    try:
        output, errors = process.communicate(timeout=60)
    finally:
        process.kill()
    assert process.returncode == 0, errors
    return output


def test_ctrl_c_stops_a_fit_of_many_minutes_and_keeps_the_earlier_model():
    process = start("""
model = Forest(3, oob_score=False).fit(X, y)
try:
    model.set_params(n_estimators=100_000, max_features=None, verbose=1).fit(X, y)
except KeyboardInterrupt:
    print(model.summary_.forest.trees)
""")
    while "growing" not in (line := process.stderr.readline()):
        assert line
    process.send_signal(signal.SIGINT)
    assert finish(process) == "3\n"


def test_fit_fork_fit():
    process = start("""
def scores():
    return Forest(8, random_state=0, n_jobs=2, oob_score=False).fit(X, y).predict_score(X)
before = scores()
if os.fork() == 0:
    os._exit(0 if (scores() == before).all() else 1)
print(os.wait()[1])
""")
    assert finish(process) == "0\n"


def test_python_exits_cleanly_under_a_busy_daemon_thread():
    process = start("""
model = Forest(8, oob_score=False).fit(X, y)
def serve():
    while True:
        model.predict(X[:100])
threading.Thread(target=serve, daemon=True).start()
time.sleep(0.05)
""")
    assert finish(process) == ""


def test_other_threads_run_during_a_fit(numbers):
    model = forest(n_estimators=5000, n_jobs=1)
    fit = threading.Thread(target=model.fit, args=numbers)
    interval, turns = sys.getswitchinterval(), 0
    sys.setswitchinterval(100)  # so that only a release of the GIL gives this thread a turn
    try:
        fit.start()
        while fit.is_alive():
            turns += 1
            time.sleep(0.001)
    finally:
        sys.setswitchinterval(interval)
    assert turns > 20


def test_concurrent_predictions(mixed):
    X, y = mixed
    model = forest().fit(X, y)
    parts = [X[first : first + 20] for first in range(0, len(X), 20)]
    with ThreadPoolExecutor(8) as pool:
        scores = np.concatenate(list(pool.map(model.predict_score, parts)))
    assert_array_equal(scores, model.predict_score(X))


def test_only_verbose_writes_and_only_to_stderr(numbers, capfd):
    forest().fit(*numbers)
    assert capfd.readouterr() == ("", "")
    forest(n_estimators=1, verbose=1).fit(*numbers)
    assert "done" in capfd.readouterr().err
    forest(n_estimators=5000, verbose=1).fit(*numbers)
    output, errors = capfd.readouterr()
    assert output == ""
    assert "growing trees" in errors


def test_an_error_while_showing_progress_comes_through(numbers, monkeypatch):
    monkeypatch.setattr(sys, "stderr", object())
    with pytest.raises(AttributeError, match="write"):
        forest(n_estimators=5000, verbose=1).fit(*numbers)
