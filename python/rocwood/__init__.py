"""Random forests and boosted trees for two classes whose errors cost different amounts."""

from importlib import import_module
from typing import TYPE_CHECKING

from rocwood._core import version as __version__

if TYPE_CHECKING:
    from rocwood import dask as dask
    from rocwood import maps, plot, study
    from rocwood._additive import RocAdditiveClassifier
    from rocwood._auto import RocAutoClassifier
    from rocwood._boost import RocBoostClassifier
    from rocwood._compare import compare
    from rocwood._diagnose import diagnose
    from rocwood._explanation import Explanation
    from rocwood._forest import RocForestClassifier
    from rocwood._messages import RocwoodWarning
    from rocwood._methods import load
    from rocwood._onnx import to_onnx
    from rocwood._results import Record, Result
    from rocwood._threshold import threshold
    from rocwood._tune import tune

__all__ = [
    "Explanation",
    "Record",
    "Result",
    "RocAdditiveClassifier",
    "RocAutoClassifier",
    "RocBoostClassifier",
    "RocForestClassifier",
    "RocwoodWarning",
    "__version__",
    "compare",
    "diagnose",
    "load",
    "maps",
    "plot",
    "study",
    "threshold",
    "to_onnx",
    "tune",
]

# Each name is imported on first use, so that the `rocwood` command does not wait for scikit-learn.
_HOMES = {
    "Explanation": "_explanation",
    "Record": "_results",
    "Result": "_results",
    "RocAdditiveClassifier": "_additive",
    "RocAutoClassifier": "_auto",
    "RocBoostClassifier": "_boost",
    "RocForestClassifier": "_forest",
    "RocwoodWarning": "_messages",
    "compare": "_compare",
    "diagnose": "_diagnose",
    "load": "_methods",
    "threshold": "_threshold",
    "to_onnx": "_onnx",
    "tune": "_tune",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        # `from rocwood import *` must work without Dask, so __all__ leaves that module out.
        if name not in (*__all__, "dask"):
            raise AttributeError(f"module 'rocwood' has no attribute {name!r}")
        home = import_module(f"rocwood.{_HOMES.get(name, name)}")
        globals()[name] = getattr(home, name) if name in _HOMES else home
        return globals()[name]

    def __dir__():
        return __all__
