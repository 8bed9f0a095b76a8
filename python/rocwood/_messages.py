"""The library's errors and warnings, in Python's words. The extension module calls these."""

import errno
import inspect
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class RocwoodWarning(UserWarning):
    """Something about the rows or the figures is doubtful or undefined."""

    __module__ = "rocwood"


# Advice that does not carry over word for word.
_PHRASES = {
    "leave out --no-oob": "set oob_score=True",
    "add --replace or --no-oob": "set replace=True or oob_score=False",
    "add --replace": "set replace=True",
    "add --sampling": "set --sampling",
    "Leave it out with --ignore": "Drop it from X",
    "use --ignore": "drop it",
    "the columns and --ignore": "the columns of X",
}

# Any other flag, such as --max-far, becomes max_far.
_NAMES = {
    "categorical": "categorical_features",
    "details": "to_text(details=True)",
    "json": "to_dict()",
    "l2": "l2_regularization",
    "label": "y",
    "max-leaves": "max_leaf_nodes",
    "members": "n_members",
    "min-leaf": "min_samples_leaf",
    "no-oob": "oob_score=False",
    "patience": "n_iter_no_change",
    "positive": "pos_label",
    "sampling per-class": "sampling='per-class'",
    "seed": "random_state",
    "threads": "n_jobs",
    "trees": "n_estimators",
    "unlabeled": "unlabeled=True",
    "weights": "sample_weight",
}

# The library puts users' text in quotes, and that must stay as it is.
_QUOTED = re.compile(r"((?<!\w)'[^'\n]*'(?!\w))")
_FLAG = re.compile(r"(?<![\w-])--(sampling per-class|[a-z][a-z0-9]*(?:-[a-z]+)*)")


def reword(text: str) -> str:
    """Spell the options in a message as parameters, not as flags."""
    if "--" not in text:
        return text
    parts = _QUOTED.split(text)
    parts[::2] = map(_reword_unquoted, parts[::2])
    return "".join(parts)


def _reword_unquoted(text: str) -> str:
    for phrase, wording in _PHRASES.items():
        text = re.sub(phrase.replace(" ", r"\s+"), wording, text)
    return _FLAG.sub(lambda flag: _NAMES.get(flag[1], flag[1].replace("-", "_")), text)


def error(message: str, of_file: bool) -> Exception:
    """The exception for one of the library's: a ValueError, or an OSError for a file."""
    if not of_file:
        return ValueError(reword(message))
    # The library gives the system's reason as text. Its number picks the subclass.
    for number in (errno.ENOENT, errno.EACCES, errno.EISDIR, errno.ENOTDIR, errno.ENOSPC):
        if os.strerror(number) in message:
            return OSError(number, message)
    return OSError(message)


_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Keep back this thread's warnings, so that a Dask client can issue them for its worker."""
    messages: list[str] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)


def warn(message: str) -> None:
    """Warn, naming the line outside this package that led here."""
    if message.startswith("With --no-oob "):
        return  # it says only what was asked for, and the summary keeps it
    if (messages := _collected.get()) is not None:
        messages.append(message)
        return
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == "rocwood":
        level, frame = level + 1, frame.f_back
    warnings.warn(reword(message), RocwoodWarning, stacklevel=level)
