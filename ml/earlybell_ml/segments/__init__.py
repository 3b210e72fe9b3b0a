"""Segments by regression-weighted fuzzy c-means."""

from earlybell_ml.segments.cmeans import FuzzyCMeans

__all__ = ["FuzzyCMeans"]
