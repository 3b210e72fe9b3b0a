"""A mixed model: slopes that all courses share, and shrunken corrections for each subject, course and instructor."""

import numpy as np
import pandas as pd
from scipy.optimize import nnls
from scipy.sparse import csr_array
from scipy.special import expit, logit

from earlybell_ml.arrays import Floats, Integers
from earlybell_ml.grades.candidate import Candidate, is_newcomer, rows_by_matrix
from earlybell_ml.grades.inputs import GROUPS, VIEWS, plain_features, slots

LOGIT_PER_DEVIATION = 1.7  # at which the logistic curve is closest to the normal one
RIDGE = 600  # in rows of average weight
FEWEST_ROWS = 60  # for a course to get slopes of its own
# By block. Slopes do vary between courses, even where the history is too short to prove it.
LEAST_VARIATION, LOG_ODDS_PER_MERIT = (0.025, 0, 0, 0.002), 8
OWN_SLOPES = ["grade_edge", "passing_edge", "fail_edge", "relative_load", "grades_known", "deviation_spread"]


class Classes:
    """The rows grouped into classes, a course in a term, each of which may have been marked easily or harshly."""

    def __init__(self, X: pd.DataFrame) -> None:
        grouped = X.groupby(["course_id", "period"])
        self.of_row = grouped.ngroup().to_numpy()
        keys = grouped.size().index
        self.course, self.period = keys.get_level_values(0).to_numpy(), keys.get_level_values(1).to_numpy()

    def weigh(self, weights: Floats) -> None:
        self.weights, self.sizes = weights, np.bincount(self.of_row, weights)
        shares = (weights / self.sizes[self.of_row]).astype(np.float32)
        self.averaging = csr_array((shares, (self.of_row, np.arange(len(weights)))))

    def centred(self, values: Floats) -> Floats:
        return np.asarray(values - (self.averaging @ values)[self.of_row])

    def precisions(self, errors: Floats, noise: float) -> Floats:
        """What each row says about next term's class. Where classes vary, a large or old one says little more."""
        again = self.course[1:] == self.course[:-1]
        sampling = noise * (1 / self.sizes[1:] + 1 / self.sizes[:-1])[again]
        excess = np.diff(self.averaging @ errors)[again] ** 2 - sampling
        variation = max(float(np.average(excess, weights=1 / sampling)) / 2, 0) if again.any() else 0.03 * noise
        years = (self.period.max() - self.period) / 365
        return np.asarray(self.weights / (noise + self.sizes * variation * (1 + years))[self.of_row])


def shrunken_means(codes: Integers, errors: Floats, precisions: Floats) -> Floats:
    """Each group's mean, shrunk by how little the groups really differ. A last entry of 0 serves unknown groups."""
    known, count = codes >= 0, int(codes.max()) + 2
    sizes = np.bincount(codes[known], precisions[known], count)
    totals = np.bincount(codes[known], (precisions * errors)[known], count)
    seen = sizes > 0
    variance = max(float((totals[seen] ** 2 / sizes[seen] - 1).sum() / sizes.sum()), 0) if seen.any() else 0.0
    return np.asarray(variance * totals / (1 + variance * sizes))


class Mixed(Candidate):
    """Slopes are learnt within classes only, so a harsh year or a new course cannot bend them.

    How far groups and courses may depart from the rest is estimated from the data. Risks are fitted as log-odds,
    by iteratively reweighted least squares.
    """

    def _fit(self, X: pd.DataFrame, y: Floats) -> None:
        # Within a class these differ mostly by fold, which would hint at the answer.
        by_fold = [f"{view}_{figure}" for view in VIEWS for figure in ("level", "spread")]
        plain = X[plain_features(X)].drop(columns=["expected", "margin", *by_fold])
        self.kinds_ = [_varying(plain[is_newcomer(X) == kind]) for kind in (False, True)]
        inputs, start, classes = self._standardised(X), self._start(X), Classes(X)
        fitted = logit((X.fail_level + X.fail_edge).to_numpy(float).clip(0.03, 0.9)) if self.is_risk_ else start
        for _ in range(4 if self.is_risk_ else 1):
            target, weights = self._linearised(y, fitted)
            classes.weigh(weights)
            centred = classes.centred(inputs)
            weighted = centred.T * weights.astype(np.float32)
            penalty = RIDGE * weights.mean() * np.eye(inputs.shape[1])
            self.slopes_ = np.linalg.solve(weighted @ centred + penalty, weighted @ classes.centred(target - start))
            errors = target - start - inputs @ self.slopes_
            within = classes.centred(errors)
            freedom = max(len(y) - len(classes.sizes), 1)
            noise = 1.0 if self.is_risk_ else max(float(within @ within) / freedom, 1e-4)
            fitted = target - self._fit_groups(X, errors, classes.precisions(errors, noise))
        self._fit_courses(X, inputs, classes, within, weights / noise)

    def _predict(self, X: pd.DataFrame) -> Floats:
        inputs = self._standardised(X)
        fitted = self._start(X) + inputs @ self.slopes_ + self.intercept_
        for group, effects in self.effects_.items():
            fitted += effects[np.minimum(X[group], len(effects) - 1)]
        own = is_newcomer(X).astype(int), np.minimum(X.matrix.to_numpy(), len(self.usual_) - 1)
        fitted += np.einsum("ij,ij->i", np.hstack(self._blocks(X, inputs)), self.own_slopes_[own])
        fitted += self.own_intercepts_[own]
        return np.asarray(expit(fitted) if self.is_risk_ else fitted)

    def _standardised(self, X: pd.DataFrame) -> Floats:
        """Newcomers have slopes apart: with no grades to go by, the same load or entry score says much more."""
        newcomer = is_newcomer(X)[:, None]
        parts = [
            np.nan_to_num(((X[names].to_numpy(np.float32) - means) / scales).clip(-5, 5)) * (newcomer == kind)
            for kind, (names, means, scales) in enumerate(self.kinds_)
        ]
        return np.hstack([*parts, newcomer], dtype=np.float32)

    def _start(self, X: pd.DataFrame) -> Floats:
        """What is assumed until the rows say otherwise, as they cannot when only first terms have results."""
        return (-LOGIT_PER_DEVIATION * X.grade_edge / X.grade_spread if self.is_risk_ else X.grade_edge).to_numpy(float)

    def _linearised(self, y: Floats, fitted: Floats) -> tuple[Floats, Floats]:
        if not self.is_risk_:
            return y, np.ones(len(y))
        fitted = fitted.clip(-6, 6)
        risk = expit(fitted)
        return fitted + (y - risk) / (risk * (1 - risk)), risk * (1 - risk)

    def _fit_groups(self, X: pd.DataFrame, errors: Floats, precisions: Floats) -> Floats:
        """Explain the errors by each kind of group in turn, widest first, and return what is left."""
        self.intercept_ = float(np.average(errors, weights=precisions))
        errors, self.effects_ = errors - self.intercept_, {}
        for group in GROUPS:
            codes = X[group].to_numpy()
            self.effects_[group] = shrunken_means(codes, errors, precisions)
            errors = errors - self.effects_[group][codes]
        return errors

    def _blocks(self, X: pd.DataFrame, inputs: Floats) -> list[Floats]:
        """What may matter to one course alone: outstanding or missing predecessors, companions, other slopes."""
        grades = slots(X, "predecessor") - self.usual_[np.minimum(X.matrix, len(self.usual_) - 1)]
        gaps = np.isnan(grades)
        level = np.nansum(grades, axis=1, keepdims=True) / (~gaps).sum(axis=1, keepdims=True, dtype=np.float32).clip(1)
        own = [place for place, name in enumerate(self.kinds_[0][0]) if name in OWN_SLOPES]
        return [np.nan_to_num(grades - level), gaps.astype(np.float32), slots(X, "companion"), inputs[:, own]]

    def _fit_courses(self, X: pd.DataFrame, inputs: Floats, classes: Classes, errors: Floats, weights: Floats) -> None:
        count = int(X.matrix.max()) + 2
        usual = pd.DataFrame(slots(X, "predecessor")).groupby(X.matrix.to_numpy()).mean()
        self.usual_ = usual.reindex(range(count)).to_numpy(np.float32)
        blocks = self._blocks(X, inputs)
        design = np.hstack(blocks)
        centred, widths = classes.centred(design), [block.shape[1] for block in blocks]
        least = np.repeat(LEAST_VARIATION, widths) * (LOG_ODDS_PER_MERIT if self.is_risk_ else 1)
        # By whether the student is a newcomer, then by matrix.
        self.own_slopes_ = np.zeros((2, count, design.shape[1]), np.float32)
        self.own_intercepts_ = np.zeros((2, count))
        for kind in (0, 1):
            chosen, fits = np.flatnonzero(is_newcomer(X) == kind), {}
            for matrix, places in rows_by_matrix(X[["matrix"]].iloc[chosen]):
                if len(rows := chosen[places]) >= FEWEST_ROWS:
                    weighted = centred[rows].T * weights[rows].astype(np.float32)
                    fits[matrix] = weighted @ centred[rows], weighted @ errors[rows], design[rows].mean(axis=0)
            if not fits:
                continue
            grams, scores, means = (np.stack(part) for part in zip(*fits.values(), strict=True))
            variances = np.maximum(_slope_variances(grams, scores, widths), least**2)
            for matrix, gram, score, mean in zip(fits, grams, scores, means, strict=True):
                used = np.flatnonzero((variances > 0) & (gram.diagonal() > 1e-6))
                slopes = np.linalg.solve(gram[np.ix_(used, used)] + np.diag(1 / variances[used]), score[used])
                self.own_slopes_[kind, matrix, used], self.own_intercepts_[kind, matrix] = slopes, -mean[used] @ slopes


def _varying(features: pd.DataFrame) -> tuple[list[str], Floats, Floats]:
    """The names, means and standard deviations of the columns that vary."""
    varying = features.loc[:, features.std() > 1e-4]
    return list(varying.columns), varying.mean().to_numpy(np.float32), varying.std().to_numpy(np.float32)


def _slope_variances(grams: Floats, scores: Floats, widths: list[int]) -> Floats:
    """How much each block's slopes vary between courses, by the method of moments. It is 0 where they are noise.

    A score's expected square is its own sampling variance, plus what each true slope adds through the Gram matrix.
    """
    sizes = np.einsum("mii->mi", grams)
    scale = np.where(sizes > 1e-6, 1 / sizes.clip(1e-6), 0)
    blocks = np.repeat(np.eye(len(widths)), widths, axis=0)
    excess = ((scores**2 - sizes) * scale).sum(axis=0) @ blocks
    reach = blocks.T @ np.einsum("mi,mij,mij->ij", scale, grams, grams) @ blocks
    units = np.sqrt(reach.diagonal()).clip(1e-9)
    return np.asarray(blocks @ (nnls(reach / np.outer(units, units), excess / units)[0] / units))
