"""The boundaries between the layers, and around the library."""

import re
import subprocess

import pytest
from program import PROGRAM, ROOT

LAYER = re.compile(r"^rocwood_layer\((\w+)([^)]*)\)", re.MULTILINE)
USES = {
    name: set(re.findall(r"\brocwood_(\w+)", uses))
    for name, uses in LAYER.findall((ROOT / "src/CMakeLists.txt").read_text())
}


def below(layer):
    return {layer}.union(*map(below, USES[layer]))


def included(folder):
    """The headers of other folders that its files include."""
    texts = [path.read_text() for path in (ROOT / folder).rglob("*.[ch]pp")]
    return set(re.findall(r'^#include "(\w+/[^"]+)"', "\n".join(texts), re.MULTILINE))


def private(headers):
    return {header for header in headers if not header.startswith("rocwood/")}


@pytest.mark.parametrize(
    "layer", sorted(path.name for path in ROOT.glob("src/*/") if path.is_dir())
)
def test_includes_point_one_way(layer):
    folders = {header.split("/")[0] for header in private(included(f"src/{layer}"))}
    assert folders - below(layer) - {"hwy"} == set()


def test_front_ends_keep_to_the_public_headers():
    assert private(included("include")) == set()
    assert private(included("r/src")) == set()
    assert private(included("python/binding")) == {"cli/run.hpp", "distributed/distributed.hpp"}
    assert {header.split("/")[0] for header in private(included("cli"))} == {"base", "cli"}


def test_the_library_exports_only_what_the_public_headers_declare():
    words = ["nm", "--dynamic", "--defined-only", "--demangle", PROGRAM.parent / "librocwood.so"]
    lines = subprocess.run(words, capture_output=True, text=True, check=True).stdout.splitlines()
    symbols = [re.sub(r"^\w+ \w (typeinfo (name )?for |vtable for )?", "", line) for line in lines]
    names = {re.match(r"[\w:~=]*", symbol)[0] for symbol in symbols}
    headers = "".join(path.read_text() for path in (ROOT / "include/rocwood").iterdir())
    declared = {"rocwood", "operator=", "operator=="} | set(
        re.findall(r"\w+", re.sub("//.*", "", headers))
    )
    assert {"rocwood::train", "rocwood::DataError"} <= names
    assert [name for name in names if not {*name.replace("~", "").split("::")} <= declared] == []
