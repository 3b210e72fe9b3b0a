"""Segments by regression-weighted fuzzy c-means. The whole method is `segmenter.Segmenter`."""

from earlybell_ml.segments.cmeans import FuzzyCMeans

__all__ = ["FuzzyCMeans"]
