"""Figures from the library, under the keys of the command line's JSON."""

import copy
import html
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rocwood import _core


class Record(Mapping[str, Any]):
    """A read-only mapping whose keys are attributes too: ``r.far`` is ``r["far"]``."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def to_dict(self) -> dict[str, Any]:
        """Return a copy made of plain dicts, lists, numbers, strings and None."""
        return copy.deepcopy(self._fields)

    def __getitem__(self, key: str) -> Any:
        return _as_records(self._fields[key])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._fields:
            raise AttributeError(f"this result has no {name!r}")
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            raise AttributeError("a result is read-only; change the copy that to_dict() gives")
        super().__setattr__(name, value)

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __repr__(self) -> str:
        return _brief(self._fields) if _is_flat(self._fields) else _outline(self._fields)


class Result(Record):
    """A summary or a study: a `Record` that prints as the command line does, and has a report.

    A notebook shows the report. docs/reference/json.md lists the keys.
    """

    def __init__(self, views: "_core.Views | _Rendered") -> None:
        self._views = views

    @cached_property
    def _fields(self) -> dict[str, Any]:  # type: ignore[override]
        fields: dict[str, Any] = json.loads(self._views.json())
        return fields

    def to_text(self, details: bool = False) -> str:
        """Return one screen of text, or with `details` every figure but the curves."""
        return self._views.text(details)

    def to_json(self) -> str:
        """Return the command line's JSON, in which messages name parameters and not flags."""
        return self._views.json()

    def to_html(self) -> str:
        """Return the report, a page that needs no other file and no network."""
        return self._views.html()

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write the report to `path`, whole or not at all."""
        _core.write_file(path, self.to_html().encode())

    def __repr__(self) -> str:
        return self.to_text().rstrip()

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and scripts apart from the notebook's.
        return (
            f'<iframe srcdoc="{html.escape(self.to_html())}" sandbox="allow-scripts" '
            'title="rocwood report" style="width:100%;height:720px;border:0"></iframe>'
        )

    def __reduce__(self) -> tuple[Any, ...]:
        views = self._views
        texts = (views.text(False), views.text(True))
        return Result, (_Rendered(texts, views.json(), views.html()),)


@dataclass(frozen=True)
class _Rendered:
    """Stands in for the library's object in a pickle."""

    texts: tuple[str, str]
    json_text: str
    page: str

    def text(self, details: bool, /) -> str:
        return self.texts[details]

    def json(self) -> str:
        return self.json_text

    def html(self) -> str:
        return self.page


def announced(views: _core.Views) -> Result:
    """A new result, once its warnings have been issued."""
    views.warn()
    return Result(views)


def _as_records(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_records(item) for item in value]
    return Record(value) if isinstance(value, dict) else value


def _is_flat(fields: dict[str, Any]) -> bool:
    return not any(isinstance(value, dict) for value in fields.values())


def _brief(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_brief(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        if len(value) > 3 or any(isinstance(item, dict) for item in value):
            return f"[{len(value)} items]"
        return "[" + ", ".join(map(_brief, value)) + "]"
    return f"{value:.4g}" if isinstance(value, float) else repr(value)


def _outline(fields: dict[str, Any]) -> str:
    width = max(map(len, fields))
    return "\n".join(f"{key:<{width}}  {_brief(value)}" for key, value in fields.items())
