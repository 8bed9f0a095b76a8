"""The estimator for a model whose method the caller did not choose."""

import os

from rocwood import _core
from rocwood._additive import RocAdditiveClassifier
from rocwood._boost import RocBoostClassifier
from rocwood._forest import RocForestClassifier

AnyEstimator = RocForestClassifier | RocBoostClassifier | RocAdditiveClassifier

ESTIMATORS: dict[str, type[AnyEstimator]] = {
    "forest": RocForestClassifier,
    "boost": RocBoostClassifier,
    "additive": RocAdditiveClassifier,
}


def estimator_of(model: _core.Model) -> AnyEstimator:
    return ESTIMATORS[model.parameters()["method"]]._from_model(model)


def load(path: str | os.PathLike[str]) -> AnyEstimator:
    """Read a model file, written by ``save`` or by the command line.

    Parameters
    ----------
    path : str or path-like

    Returns
    -------
    RocForestClassifier, RocBoostClassifier or RocAdditiveClassifier
        Fitted, with the parameters that it was trained with; a tuned model has the class and the
        parameters of its best setting. Labels that the command line read become booleans or
        numbers if both read as such, and otherwise stay text.
    """
    return estimator_of(_core.Model.load(path))
