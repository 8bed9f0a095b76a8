"""Damaged models, and outputs that cannot or must not be written."""

import os
import resource
import shutil
import stat
import struct
import subprocess

import pytest
from program import PROGRAM, TIMEOUT, refused, run


@pytest.fixture
def device(tmp_path_factory):
    """Gives a node of its own for a device, since a fault could replace the system's under root."""

    def node(name):
        if not os.path.exists(f"/dev/{name}"):
            pytest.skip(f"needs /dev/{name}")
        if os.geteuid() != 0:
            return f"/dev/{name}"
        path = tmp_path_factory.mktemp("devices") / name
        try:
            os.mknod(path, stat.S_IFCHR | 0o666, os.stat(f"/dev/{name}").st_rdev)
            os.close(os.open(path, os.O_WRONLY))
        except PermissionError:
            pytest.skip("cannot make a device node")
        return path

    return node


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
    refused(*train, "-o", "-", "--oob-scores", "/dev/fd/1", code=2)
    assert not list(tmp_path.iterdir())
    (tmp_path / "link").symlink_to("out")
    refused(*train, "-o", "out", "--report", "link", code=2, cwd=tmp_path)


def test_outputs_can_share_a_device_which_stays_one(train, device):
    null = device("null")
    run(*train, "-o", null, "--oob-scores", null)
    assert stat.S_ISCHR(os.stat(null).st_mode)


def test_an_unwritable_output_is_found_before_the_input_is_read(tmp_path):
    for path in [tmp_path / "no/such/folder", tmp_path, tmp_path / ("x" * 300), "/dev/fd/99"]:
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


def test_a_full_disk_is_an_error(train, model, new_payments, device):
    assert "No space" in refused(*train, "-o", device("full"), code=1)
    with open(device("full"), "w") as full:
        for words in [["predict", model, new_payments], ["inspect", model], ["--help"]]:
            assert "No space" in refused(*words, code=1, stdout=full)


def test_a_run_that_fails_at_its_last_step_replaces_nothing(train, model, device, tmp_path):
    earlier = tmp_path / "earlier"
    earlier.write_text("earlier")
    refused(*train, "-o", earlier, "--report", device("full"), code=1)
    with open(device("full"), "w") as full:
        for words in [[*train, "-o"], [*train, "--json", "-o"], ["inspect", model, "--report"]]:
            refused(*words, earlier, code=1, stdout=full)
        refused(*train, "--oob-scores", tmp_path / "new", code=1, stdout=full)
    assert earlier.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [earlier]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_replaced_file_keeps_its_owner_and_mode(model, tmp_path):
    page = tmp_path / "page"
    page.touch()
    os.chown(page, 1234, 4321)
    page.chmod(0o2640)
    run("inspect", model, "--report", page)
    found = page.stat()
    assert (found.st_uid, found.st_gid, stat.S_IMODE(found.st_mode)) == (1234, 4321, 0o2640)
    assert found.st_size > 0


def test_a_replaced_file_keeps_its_access_control_list(model, tmp_path):
    page, name, anyone = tmp_path / "page", "system.posix_acl_access", 2**32 - 1
    page.touch()
    # The owner and user 1234 may read and write. The group and others may not.
    entries = [(1, 6, anyone), (2, 6, 1234), (4, 0, anyone), (16, 6, anyone), (32, 0, anyone)]
    access = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries)
    try:
        os.setxattr(page, name, access)
    except (OSError, AttributeError):
        pytest.skip("needs access control lists")
    run("inspect", model, "--report", page)
    assert os.getxattr(page, name) == access


@pytest.mark.parametrize("mode", ["a", "w"])
def test_a_descriptor_is_written_to_where_it_stands(model, new_payments, tmp_path, mode):
    scores = run("predict", model, new_payments).stdout
    with (tmp_path / "log").open(mode, buffering=1) as log:
        (tmp_path / "stderr").symlink_to("/dev/fd/2")
        names = ["/dev/fd/1", tmp_path / "stderr", f"/dev/fd/{log.fileno()}"]
        streams = {"stdout": log, "stderr": log, "pass_fds": [log.fileno()]}
        for name in names:
            log.write("before\n")
            run("predict", model, new_payments, "-o", name, **streams)
        log.write("after\n")
    assert (tmp_path / "log").read_text() == f"before\n{scores}" * len(names) + "after\n"


def test_a_descriptor_that_is_open_for_reading_is_refused(model, tmp_path):
    (tmp_path / "held").write_text("earlier")
    with (tmp_path / "held").open() as held:
        refused("inspect", model, "--report", "/dev/fd/0", code=1, stdin=held)
    assert (tmp_path / "held").read_text() == "earlier"


def test_a_named_pipe_can_be_the_output(model, new_payments, tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with subprocess.Popen([PROGRAM, "predict", model, new_payments, "-o", pipe]) as process:
        piped = subprocess.check_output(["cat", pipe], text=True, timeout=TIMEOUT)
    assert process.returncode == 0
    assert piped == run("predict", model, new_payments).stdout
