"""The library's notices as Python's errors and warnings. The extension module calls these."""

import inspect
import warnings


class RocwoodWarning(UserWarning):
    """Something about the rows or the figures is doubtful or undefined.

    Attributes
    ----------
    code : str
        The notice's code, which keeps its meaning in every version. An error from the library has
        this attribute too.
    """

    __module__ = "rocwood"
    code = "text"


def error(message: str, code: str, error_number: int | None) -> Exception:
    """A ValueError, or for a file the OSError that the system's number stands for."""
    raised = ValueError(message) if error_number is None else OSError(error_number, message)
    vars(raised)["code"] = code
    return raised


def warn(message: str, code: str = "text") -> None:
    """Warn, naming the line outside this package that led here."""
    if code == "no_scores":
        return  # it says only what was asked for, and the summary keeps it
    warning = RocwoodWarning(message)
    warning.code = code
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == "rocwood":
        level, frame = level + 1, frame.f_back
    warnings.warn(warning, stacklevel=level)
