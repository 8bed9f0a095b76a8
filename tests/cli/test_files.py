"""Damaged models, and outputs that cannot or must not be written."""

import os
import resource
import shutil
import subprocess

import pytest
from program import PROGRAM, TIMEOUT, refused, run


def flip_a_bit(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 4]) + data[middle + 1 :]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-1],
        lambda data: data[:20],
        lambda data: b"",
        flip_a_bit,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"a,b\n1,2\n",
    ],
    ids=["cut late", "cut early", "empty", "flipped bit", "line ends", "a table"],
)
def test_a_damaged_model_is_refused_by_name(model, new_payments, tmp_path, damage):
    path = tmp_path / "damaged.rocwood"
    path.write_bytes(damage(model.read_bytes()))
    assert path.name in refused("predict", path, new_payments, code=1)


def test_a_missing_file_or_a_folder_is_named(model, tmp_path):
    for path in [tmp_path / "nothing.csv", tmp_path]:
        assert path.name in refused("train", path, "--label", "y", code=1)
        assert path.name in refused("inspect", path, code=1)
        assert path.name in refused("evaluate", model, path, code=1)


def test_an_output_that_is_an_input_is_refused(model, payments, tmp_path):
    data = tmp_path / "data.csv"
    shutil.copy(payments, data)
    shutil.copy(model, tmp_path / "m")
    (tmp_path / "soft").symlink_to(data)
    (tmp_path / "hard").hardlink_to(data)
    for name in ["data.csv", "./data.csv", "soft", "hard", "m"]:
        assert "also the input" in refused("predict", "m", data, "-o", name, code=2, cwd=tmp_path)
    for flag in ["-o", "--oob-scores"]:
        assert flag in refused("train", data, "--label", "fraud", flag, data, code=2)
    with data.open() as file:
        refused("predict", model, "-", "-o", data, code=2, stdin=file)
    with data.open("a") as file:
        refused("predict", model, data, code=2, stdout=file)
    assert data.read_bytes() == payments.read_bytes()


def test_two_outputs_cannot_share_a_path(train, tmp_path):
    message = refused(*train, "-o", "out", "--oob-scores", tmp_path / "out", code=2, cwd=tmp_path)
    assert "also the output of -o" in message
    refused(*train, "-o", "-", "--oob-scores", "/dev/stdout", code=2)
    assert not list(tmp_path.iterdir())
    run(*train, "-o", os.devnull, "--oob-scores", os.devnull)


def test_an_unwritable_output_is_found_before_the_input_is_read(tmp_path):
    for path in [tmp_path / "no/such/folder", tmp_path]:
        assert f"cannot write {path}" in refused("train", "nothing.csv", "-o", path, code=1)


def test_a_failed_write_leaves_the_earlier_file(train, model, new_payments, tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    output = tmp_path / "out"
    output.write_text("earlier")
    for words in [train, ["predict", model, new_payments]]:
        assert "cannot write" in refused(*words, "-o", output, code=1, preexec_fn=limit_file_size)
        assert output.read_text() == "earlier"
        assert list(tmp_path.iterdir()) == [output]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_an_error(train, model, new_payments):
    assert "No space" in refused(*train, "-o", "/dev/full", code=1)
    with open("/dev/full", "w") as full:
        for words in [["predict", model, new_payments], ["inspect", model], ["--help"]]:
            assert "No space" in refused(*words, code=1, stdout=full)


def test_a_named_pipe_can_be_the_output(model, new_payments, tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with subprocess.Popen([PROGRAM, "predict", model, new_payments, "-o", pipe]) as process:
        piped = subprocess.check_output(["cat", pipe], text=True, timeout=TIMEOUT)
    assert process.returncode == 0
    assert piped == run("predict", model, new_payments).stdout
