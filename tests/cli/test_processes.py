"""Signals, pipes, terminals and memory."""

import contextlib
import os
import pty
import re
import resource
import select
import signal
import subprocess
import sys
import time

import pytest
from program import PROGRAM, TIMEOUT, refused, rows_of, run, write_rows

ENDLESS = ["--trees", "1000000", "--max-features", "1.0", "--max-depth", "6"]


@contextlib.contextmanager
def started(*words, **options):
    with subprocess.Popen([PROGRAM, *map(str, words)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def terminal():
    """The end that we read, and the end that the program is given."""
    ours, theirs = pty.openpty()
    yield ours, theirs
    os.close(ours)
    os.close(theirs)


def read_until(descriptor, pattern):
    seen, deadline = b"", time.monotonic() + TIMEOUT
    while not re.search(pattern, seen):
        assert select.select([descriptor], [], [], max(0, deadline - time.monotonic()))[0], seen
        seen += os.read(descriptor, 4096)
    return seen


def test_a_long_fit_shows_time_left_and_ends_at_ctrl_c(train, terminal, tmp_path):
    earlier = tmp_path / "model"
    earlier.write_text("earlier")
    with started(*train, *ENDLESS, "-o", earlier, stderr=terminal[1], env={}) as process:
        read_until(terminal[0], rb"\[[#-]+\] +\d+% +\d+ [a-z].* left")
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=1) == -signal.SIGINT
    read_until(terminal[0], rb"\r\x1b\[K$")
    assert list(tmp_path.iterdir()) == [earlier]
    assert earlier.read_text() == "earlier"


def test_no_progress_goes_to_a_pipe(train):
    with started(*train, *ENDLESS, stderr=subprocess.PIPE) as process:
        assert not select.select([process.stderr], [], [], 1.5)[0]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_while_waiting_for_input_leaves_no_file(model, new_payments, tmp_path, number):
    header, body = new_payments.read_bytes().split(b"\n", 1)
    with started(
        *["predict", model, "-", "-o", tmp_path / "out.csv"],
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        process.stdin.write(header + b"\n" + body)  # more than a pipe holds, so reading has begun
        while not list(tmp_path.iterdir()):
            process.stdin.write(body)
        process.stdin.flush()
        process.send_signal(number)
        assert process.wait(timeout=1) == -number
    assert not list(tmp_path.iterdir())


def test_ctrl_c_acts_while_nobody_reads_the_output(model, new_payments):
    words = ["predict", model, new_payments, "--keep", "1,2,3,4,5,6,7,8,9"]
    with started(*words, stdout=subprocess.PIPE) as process:
        process.stdout.read(1)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=1) == -signal.SIGINT


def test_a_closed_pipe_ends_quietly_and_loses_no_file(train, model, new_payments, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as closed:
        assert run("predict", model, new_payments, stdout=closed).stderr == ""
        run(*train, "-o", tmp_path / "m", "--oob-scores", "-", stdout=closed)
    run("inspect", tmp_path / "m")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on memory")
def test_running_out_of_memory_is_an_error(train, tmp_path):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (48 << 20, 48 << 20))

    words = [*train, "--trees", "1000000", "-o", tmp_path / "m"]
    assert "out of memory" in refused(*words, code=1, preexec_fn=limit_memory)
    assert not list(tmp_path.iterdir())


def test_a_terminal_gets_no_model_and_no_control_codes(train, model, payments, terminal, tmp_path):
    assert "terminal" in refused(*train, "-o", "-", code=2, stdout=terminal[1])
    row = rows_of(payments.read_text())[0] | {"payment_id": "a\x1b[2Jb"}
    run("predict", model, write_rows(tmp_path / "a.csv", [row]), "--keep", "1", stdout=terminal[1])
    assert rb"a\x1b[2Jb," in read_until(terminal[0], rb"2Jb,")
    named = os.ttyname(terminal[1])
    assert "terminal" in refused(*train, "-o", named, code=2)
    run("predict", model, tmp_path / "a.csv", "--keep", "1", "-o", named)
    assert rb"a\x1b[2Jb," in read_until(terminal[0], rb"2Jb,")
