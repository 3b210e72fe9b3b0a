"""Fitted estimators on disk, in a format that cannot run code when it is opened."""

from pathlib import Path
from typing import Any

import skops.io

# What a model file may hold beyond skops's own list of safe types.
TRUSTED = ("earlybell_ml.", "sklearn.", "numpy.dtype", "lightgbm.basic.Booster", "collections.OrderedDict")


def save(estimator: object, path: Path) -> None:
    skops.io.dump(estimator, path)


def load(path: Path) -> Any:
    """Raise a TypeError if the file holds a type that is not trusted."""
    named = skops.io.get_untrusted_types(file=path)
    return skops.io.load(path, trusted=[name for name in named if name.startswith(TRUSTED)])
