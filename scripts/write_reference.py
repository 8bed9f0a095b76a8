"""Writes the reference pages for Python and C++, from the docstrings and the public headers.

`make docs` runs it. It reads the sources and imports nothing of rocwood, so it needs no build.
"""

import argparse
import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Iterator
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "python/rocwood"
HEADERS = ROOT / "include/rocwood"
MARK = "<!-- `make docs` writes this page from the {}. Edit those, and not this file. -->"

Definition = ast.ClassDef | ast.FunctionDef


def prose(text: str) -> str:
    """A comment or a docstring as Markdown, in which the path of a page is a link."""
    text = re.sub(r"docs/reference/([\w-]+\.md)", r"[\1](\1)", text)
    return re.sub(r"docs/([\w-]+\.md)", r"[\1](../\1)", text).replace("``", "`")


def code(language: str, text: str) -> str:
    return f"```{language}\n{text}\n```"


# ---- Python ----

PYTHON_INTRODUCTION = """\
This page lists every public name of the package. [The guide](../python.md) shows them in use.
Modules and attributes whose names start with `_` may change in any version.
`rocwood.__version__` is the version, as text."""

# Each field of these sections of a docstring is a line of names and a type, and then indented text.
FIELD_SECTIONS = ("Parameters", "Attributes", "Returns")


@cache
def parse(module: str) -> ast.Module:
    return ast.parse((PACKAGE / f"{module}.py").read_text())


def exported(module: str) -> list[str]:
    for node in parse(module).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
            return list(ast.literal_eval(node.value))
    sys.exit(f"{module}.py has no __all__")


def find(module: str, name: str) -> tuple[str, Definition] | None:
    """The module that defines a name, and the definition, by following the package's imports."""
    for node in parse(module).body:
        if isinstance(node, Definition) and node.name == name:
            return module, node
    for each in ast.walk(parse(module)):
        if isinstance(each, ast.ImportFrom) and name in [alias.name for alias in each.names]:
            home = (each.module or "").removeprefix("rocwood.")
            if (PACKAGE / f"{home}.py").exists():
                return find(home, name)
    return None


def is_public(node: ast.FunctionDef) -> bool:
    return not node.name.startswith("_") and ast.get_docstring(node) is not None


def methods(module: str, node: ast.ClassDef, listed: set[str]) -> dict[str, ast.FunctionDef]:
    """A class's methods, with those of any base class that is not `listed` in its own right."""
    found: dict[str, ast.FunctionDef] = {}
    for base in map(ast.unparse, node.bases):
        home = None if base in listed else find(module, base)
        if home and isinstance(home[1], ast.ClassDef):
            found |= methods(home[0], home[1], listed)
    return found | {each.name: each for each in node.body if isinstance(each, ast.FunctionDef)}


def signature(name: str, function: ast.FunctionDef) -> str:
    """Without `self`, and without annotations, since the docstring gives the types in words."""
    arguments = function.args
    for node in ast.walk(arguments):
        if isinstance(node, ast.arg):
            node.annotation = None
    call = f"{name}({re.sub(r'^self(, )?', '', ast.unparse(arguments))})"
    return code("py", textwrap.fill(call, 96, subsequent_indent="    ", break_on_hyphens=False))


def fields(section: str) -> str:
    items = []
    for field in re.split(r"\n(?=\S)", section):
        if field == "{options}":
            items.append("- [Options](options.md) describes the other parameters.")
            continue
        head, _, text = field.partition("\n")
        names, _, kind = head.partition(" : ")
        item = f"- `{names}`" + (f" ({kind})" if kind else "")
        items.append(item + (": " + " ".join(text.split()) if text else ""))
    return "\n".join(items)


def docstring(node: Definition, *, has_options: bool = False) -> Iterator[str]:
    """NumPy's style as Markdown. An estimator's parameters are left to the page of options."""
    opening, *rest = re.split(r"^(\w+)\n-{3,}\n", ast.get_docstring(node) or "", flags=re.MULTILINE)
    yield prose(opening.strip())
    if has_options:
        yield "[Options](options.md) describes its parameters."
    for title, section in zip(rest[::2], map(str.strip, rest[1::2]), strict=True):
        if title == "Parameters" and has_options:
            continue
        yield f"**{title}**"
        if title == "Examples":
            yield code("pycon", section)
        else:
            yield prose(fields(section) if title in FIELD_SECTIONS else section)


def python_class(path: str, module: str, node: ast.ClassDef, listed: set[str]) -> Iterator[str]:
    own = methods(module, node, listed)
    bases = [base for base in map(ast.unparse, node.bases) if base in listed]
    is_estimator = "fit" in own
    if is_estimator:
        yield signature(path, own["__init__"])
    yield from docstring(node, has_options=is_estimator and not bases)
    yield from (f"It also has everything that `{base}` has." for base in bases)
    for name, method in own.items():
        if is_public(method):
            yield f"#### {node.name}.{name}"
            if "property" not in "".join(map(ast.unparse, method.decorator_list)):
                yield signature(name, method)
            yield from docstring(method)


def python_page() -> Iterator[str]:
    yield from ("# Python API", MARK.format("docstrings"), PYTHON_INTRODUCTION)
    modules = sorted(path.stem for path in PACKAGE.glob("[!_]*.py"))
    listed = set(exported("__init__"))
    for module in ("__init__", *modules):
        prefix = "rocwood" if module == "__init__" else f"rocwood.{module}"
        yield from (f"## {prefix}", prose(ast.get_docstring(parse(module)) or ""))
        for name in exported(module):
            if name in (*modules, "__version__"):
                continue
            home, node = find(module, name) or sys.exit(f"{prefix}.{name} has no definition")
            yield f"### {prefix}.{name}"
            if isinstance(node, ast.ClassDef):
                yield from python_class(f"{prefix}.{name}", home, node, listed)
            else:
                yield signature(f"{prefix}.{name}", node)
                yield from docstring(node)


# ---- C++ ----

CPP_INTRODUCTION = """\
This page lists every public name of the library, header by header. All are in the namespace
`rocwood`, and `<rocwood/rocwood.hpp>` includes them all. [The guide](../library.md) shows them in
use, and [Options](options.md) gives the range of each option."""

TYPE = re.compile(r"^(?:struct|class|enum class|using) (\w+)", re.MULTILINE)
FUNCTION_OR_CONSTANT = re.compile(
    r"^(?!struct|class|enum|using)[\w\[].*?(\w+)(?:\(| =)", re.MULTILINE
)


def interface(header: str) -> str:
    """What a header declares in its namespace, less private members and the bodies of methods."""
    found = re.search(
        r"^namespace ROCWOOD_API rocwood \{\n(.*)^\}  // namespace",
        header,
        re.MULTILINE | re.DOTALL,
    )
    text = found[1] if found else ""
    text = re.sub(r"\n+ private:\n.*?(?=^\};)", "\n", text, flags=re.MULTILINE | re.DOTALL)
    return re.sub(r"(?<=\) const) \{(?: .* \}|\n(?:    .*\n)+  \})", ";", text)


def declarations(text: str) -> Iterator[str]:
    """Each paragraph outside braces has a heading, its comment as text, and its code."""
    for paragraph in re.split(r"\n\n+(?=\S)", text.strip()):
        if paragraph.startswith("// ----"):
            continue
        comment = re.match(r"(?:///.*\n)*", paragraph)
        body = paragraph[comment.end() if comment else 0 :]
        names = dict.fromkeys(TYPE.findall(body) + FUNCTION_OR_CONSTANT.findall(body))
        yield f"### {', '.join(names)}"
        yield comment_text(paragraph.removesuffix(body))
        yield code("cpp", body)


def comment_text(comment: str) -> str:
    return prose(inspect.cleandoc("\n" + re.sub(r"^/+", "", comment, flags=re.MULTILINE)))


def cpp_page() -> Iterator[str]:
    yield from ("# C++ API", MARK.format("public headers"), CPP_INTRODUCTION)
    texts = {path.name: path.read_text() for path in sorted(HEADERS.glob("*.hpp"))}
    texts = {name: text for name, text in texts.items() if interface(text)}
    yield ", ".join(f"[{name}](#{name.replace('.', '')})" for name in texts)
    for name, text in texts.items():
        yield from (f"## {name}", comment_text(text.partition("#pragma once")[0]))
        yield from declarations(interface(text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=ROOT / "docs/reference")
    folder = parser.parse_args().folder
    for name, blocks in (("python.md", python_page()), ("cpp.md", cpp_page())):
        (folder / name).write_text("\n\n".join(filter(None, blocks)) + "\n")


if __name__ == "__main__":
    main()
