"""What a graph with float inputs must know of a model that was trained on doubles."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocwood._messages import warn
from rocwood._onnx_trees import TreeSum

_ALL_WHOLE_NUMBERS = 2**24  # a float holds every one up to this
_REMEDY = "export with dtype='float64'"

# Among the many cuts of exact splits, a few lie within one step of a float by chance.
_MOST_MERGED_CUTS = 0.01


def _rounded(numbers: NDArray[Any]) -> NDArray[np.float32]:
    with np.errstate(over="ignore"):
        return numbers.astype(np.float32)


def float_keys(name: str, keys: NDArray[Any]) -> NDArray[np.float64]:
    """A category's codes as they arrive in a float, in which 1.1 is 1.10000002."""
    rounded = _rounded(keys).astype(np.float64)
    _, places, sharing = np.unique(rounded, return_inverse=True, return_counts=True)
    lost = (rounded != keys) & ((np.abs(keys) > _ALL_WHOLE_NUMBERS) | (sharing[places] > 1))
    if lost.any():
        raise ValueError(
            f"{name!r} has the code {keys[lost][0]:.17g}, which float32 cannot tell from its "
            f"neighbours; {_REMEDY}"
        )
    return rounded


def check_cuts(names: list[str], sums: list[TreeSum]) -> None:
    """Refuse if a float cannot hold the differences that the trees split on."""
    trees = [tree for each in sums for tree in each.trees]
    kept = [(t["left"] != 0) & (t["level_counts"] == 0) & np.isfinite(t["cut"]) for t in trees]
    features, all_cuts = (
        np.concatenate([tree[key][numeric] for tree, numeric in zip(trees, kept, strict=True)])
        for key in ("feature", "cut")
    )
    order = np.argsort(features, kind="stable")
    used, starts = np.unique(features[order], return_index=True)
    large = []
    for feature, own in zip(used, np.split(all_cuts[order], starts)[1:], strict=True):
        if feature >= len(names):
            break  # derived features are computed in doubles
        cuts = np.unique(own[np.abs(own) < np.finfo(np.float64).max])
        nearest = _rounded(cuts)
        below = np.where(nearest > cuts, np.nextafter(nearest, np.float32(-np.inf)), nearest)
        if len(np.unique(below)) < (1 - _MOST_MERGED_CUTS) * len(cuts):
            raise ValueError(
                f"the model splits {names[feature]!r} between values that are equal in float32; "
                f"{_REMEDY}"
            )
        if (np.abs(cuts) > _ALL_WHOLE_NUMBERS).any():
            large.append(names[feature])
    if large:
        warn(
            f"float32 rounds whole numbers as large as those of {', '.join(map(repr, large))}, so "
            f"a row near a split may get another score. To avoid that, {_REMEDY}.",
            "coarse_floats",
        )
