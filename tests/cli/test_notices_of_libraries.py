"""The copyright notices that go into a wheel."""

import re
import subprocess

import pytest
from program import PROGRAM, ROOT


def test_every_library_in_the_python_package_has_its_notice(tmp_path):
    if not (PROGRAM.parent / "python").is_dir():
        pytest.skip("this build has no Python package")
    words = ["cmake", "--install", PROGRAM.parent, "--component", "notices", "--prefix", tmp_path]
    subprocess.run(words, check=True, capture_output=True)
    dependencies = (ROOT / "cmake/Dependencies.cmake").read_text()
    libraries = set(re.findall(r"^ +rocwood_fetch\((\w+)", dependencies, re.MULTILINE))
    texts = {
        library: "".join(path.read_text() for path in (tmp_path / "licenses" / library).iterdir())
        for library in (libraries - {"googletest"}) | {"nanobind", "robin_map"}
    }
    assert [library for library, text in texts.items() if "Copyright" not in text] == []
    assert "TERMS AND CONDITIONS" in texts["highway"]  # Debian's notice only refers to them.
    assert "#include" not in texts["robin_map"]
