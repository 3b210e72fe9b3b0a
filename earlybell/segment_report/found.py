"""A table's segments, and what a reader should know before trusting them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from earlybell.segment_report.source import Source
from earlybell_ml.segments.profiles import Profile, Trait
from earlybell_ml.segments.relevance import explained
from earlybell_ml.segments.segmenter import Segmenter
from earlybell_ml.segments.sweep import Doubles


@dataclass
class Found:
    source: Source
    inputs: pd.DataFrame
    outcome_name: str
    outcome: Doubles
    segmenter: Segmenter
    is_applied: bool = False

    @cached_property
    def memberships(self) -> Doubles:
        return self.segmenter.predict_proba(self.inputs)

    @cached_property
    def profiles(self) -> list[Profile]:
        return self.segmenter.profiles(self.inputs, self.outcome, self.memberships)

    @property
    def explained(self) -> tuple[float, str]:
        """The share of the outcome's variance that lies between segments, and where it was measured."""
        known = ~np.isnan(self.outcome)
        if self.is_applied and known.sum() >= 100:
            return explained(self.memberships[known].argmax(axis=1), self.outcome[known]), "in this file"
        where = "in the file they were learnt from" if self.is_applied else "on held-out rows"
        return self.segmenter.quality_.explained, where

    def shown(self, profile: Profile) -> list[Trait]:
        """The weightiest numbers, on which all segments can be compared, and then this one's own traits."""
        weights = self.segmenter.weights_
        numbers = sorted((t for t in profile.traits if t.level is None), key=lambda trait: -weights[trait.column])
        common = [trait for trait in numbers[:3] if weights[trait.column] >= 0.02]
        return [*common, *(trait for trait in profile.notable if trait not in common)][:6]

    @property
    def notes(self) -> list[str]:
        segmenter = self.segmenter
        notes = [f"{name} was left out: {reason}." for name, reason in segmenter.encoder_.left_out_.items()]
        if segmenter.duplicates_:
            notes.append(f"Repeated rows ({segmenter.duplicates_:,}) were placed, but learnt from only once.")
        return self.source.notes if self.is_applied else notes + self.source.notes

    def summary(self) -> str:
        lines = [f"{len(self.inputs):,} rows in {len(self.profiles)} segments:"]
        for own in self.profiles:
            mean = "" if own.outcome is None else f", mean outcome {own.outcome:.4g}"
            lines.append(f"  {own.segment}. {own.name} ({own.size:,} rows{mean})")
        share, where = self.explained
        lines.append(f"They explain {share:.0%} of the variance in {self.outcome_name} {where}.")
        return "\n".join([*lines, *(f"Caution: {caution}" for caution in self.segmenter.cautions), *self.notes])
