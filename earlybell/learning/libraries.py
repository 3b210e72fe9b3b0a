"""Importing this loads the slow libraries that tasks use, once for all the workers that are forked afterwards."""

import gc
import importlib
import os

from earlybell.running.machine import ONE_THREAD

os.environ.update(ONE_THREAD)
gc.disable()
for name in (
    "earlybell.checks",
    "earlybell.learning.context",
    "earlybell_ml.evaluation",
    "earlybell_ml.storage",
    "lightgbm",
):
    importlib.import_module(name)
# The collector would otherwise walk these in each worker, and so copy every page that they are on.
gc.freeze()
gc.enable()
