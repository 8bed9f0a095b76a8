"""The search of `tune` as a scikit-learn classifier."""

from collections.abc import Iterable
from typing import Any, Literal

from rocwood import _core
from rocwood._base import BaseRocClassifier
from rocwood._parameters import documented
from rocwood._rows import Constraints
from rocwood._running import RandomState


@documented("tune")
class RocAutoClassifier(BaseRocClassifier):
    """The blend of forests, boosters and additive members that does best at a limit or at costs.

    Each `fit` runs the search of `tune`, so `clone` and cross-validation repeat it. The figures,
    thresholds and fitted attributes are those of `RocForestClassifier`, corrected for the choice,
    and ``summary_.tuning`` says what was chosen.

    Parameters
    ----------
    {options}

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(600, weights=[0.9], random_state=0)
    >>> model = RocAutoClassifier(100, max_far=0.05, random_state=0).fit(X, y)
    >>> model.summary_.decision.far <= 0.05
    True
    """

    _train = staticmethod(_core.tune)

    def __init__(
        self,
        n_estimators: int = 500,
        *,
        method: Literal["forest", "boost", "additive"] | None = None,
        budget: float | None = None,
        max_depth: int | None = None,
        max_bins: int | None = 256,
        voting: Literal["soft", "hard"] = "soft",
        max_derived: int = 32,
        unlabeled: bool = False,
        importance: bool = False,
        max_far: float | None = None,
        max_miss: float | None = None,
        max_alerts: float | None = None,
        min_precision: float | None = None,
        cost_miss: float | None = None,
        cost_false_alarm: float | None = None,
        threshold: float | None = None,
        confidence: float = 0.95,
        holdout: float | None = None,
        prevalence: float | None = None,
        calibrate: bool = False,
        pos_label: Any = None,
        categorical_features: Iterable[str | int] | None = None,
        random_state: RandomState = None,
        n_jobs: int | None = None,
        verbose: int = 0,
        copies: Literal["auto", "together", "apart"] = "auto",
        every_segment: bool = False,
        n_periods: int | None = None,
        monotonic_cst: Constraints = None,
        block_size: float | None = None,
    ) -> None:
        self._keep_parameters(locals())

    def _options(self, rows: int) -> dict[str, Any]:
        return dict(self.__dict__)
