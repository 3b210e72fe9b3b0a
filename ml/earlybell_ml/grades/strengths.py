"""What a transcript says about a student, in terms that every course shares: factor analysis with missing grades."""

from typing import Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator

from earlybell_ml.arrays import Floats, Integers

# How many students' worth of evidence it takes to move a course halfway from the typical course.
LEVEL_PRIOR, LOADING_PRIOR, NOISE_PRIOR = 3.0, 80.0, 10.0


def _outer(rows: Floats) -> Floats:
    return (rows[:, :, None] * rows[:, None, :]).reshape(len(rows), rows.shape[1] ** 2)


def tally(rows: Integers, courses: Integers, values: Floats, shape: tuple[int, int]) -> tuple[csr_array, csr_array]:
    """How many known values each row has in each course, and their sum. Entries of one cell stay apart and add up."""
    known = np.flatnonzero(~np.isnan(values))
    known = known[np.argsort(rows[known], kind="stable")]
    layout = courses[known], np.r_[0, np.bincount(rows[known], minlength=shape[0]).cumsum()]
    return csr_array((np.ones(len(known)), *layout), shape), csr_array((values[known], *layout), shape)


class Strengths(BaseEstimator):
    """A result is its course's level, plus the student's hidden strengths times the course's loadings, plus noise.

    Each course is shrunk towards the typical one, so a small course borrows from the rest and a new one starts there.
    Cost is linear in the number of grades, whatever the number of courses. Results should lie between 0 and 1.
    """

    def __init__(self, n_courses: int = 1, n_factors: int = 5) -> None:
        self.n_courses = n_courses
        self.n_factors = n_factors

    def start(self) -> Self:
        """Know nothing yet but that a student who does well in one course tends to in all."""
        self.centre_, self.spread_ = 0.5, 0.25
        others = np.random.default_rng(0).normal(0, 0.1, (self.n_courses, self.n_factors - 1))
        self.weights_ = np.c_[np.zeros(self.n_courses), np.full(self.n_courses, 0.5), others]
        self.noise_ = np.full(self.n_courses, 0.6)
        return self

    def learn(self, students: Integers, courses: Integers, results: Floats, steps: int) -> Self:
        """Take EM steps on all results so far, from where the last call left off."""
        known = ~np.isnan(results)
        if not known.any():
            return self
        self.centre_, self.spread_ = float(results[known].mean()), max(float(results[known].std()), 0.05)
        counts, sums = tally(students, courses, results, (int(students.max()) + 1, self.n_courses))
        sizes = counts.sum(axis=0)
        squares = np.bincount(courses[known], ((results[known] - self.centre_) / self.spread_) ** 2, self.n_courses)
        prior, seen = np.diag([LEVEL_PRIOR] + [LOADING_PRIOR] * self.n_factors), sizes > 0
        for _ in range(steps):
            means, covariances = self._infer(counts, sums)
            inputs = np.c_[np.ones(len(means)), means]
            moments = inputs[:, :, None] * inputs[:, None, :]
            moments[:, 1:, 1:] += covariances
            grams = (counts.T @ moments.reshape(len(means), -1)).reshape(-1, *prior.shape)
            products = (sums.T @ inputs - self.centre_ * grams[:, 0]) / self.spread_
            typical, typical_noise = self.weights_[seen].mean(axis=0), np.average(self.noise_, weights=sizes)
            weights = np.linalg.solve(grams + prior, (products + typical @ prior)[..., None])[..., 0]
            errors = squares - 2 * (weights * products).sum(axis=1) + np.einsum("ci,cij,cj->c", weights, grams, weights)
            self.weights_ = weights
            self.noise_ = np.maximum((errors + NOISE_PRIOR * typical_noise) / (sizes + NOISE_PRIOR), 0.02)
        return self

    def expect(self, known: tuple[csr_array, csr_array], transcripts: Integers, courses: Integers) -> Floats:
        """For each transcript and course: the course's level, the student's edge over it, and the spread around both.

        `known` is the tally of the transcripts' results.
        """
        distinct, rows = np.unique(transcripts, return_inverse=True)
        means, covariances = self._infer(known[0][distinct], known[1][distinct])
        loadings = self.weights_[courses, 1:]
        variance = self.noise_[courses] + np.einsum("ni,nij,nj->n", loadings, covariances[rows], loadings)
        level, edge = self.weights_[courses, 0], (loadings * means[rows]).sum(axis=1)
        return np.column_stack([level, edge, np.sqrt(variance)]) * self.spread_ + [self.centre_, 0, 0]

    def _infer(self, counts: csr_array, sums: csr_array) -> tuple[Floats, Floats]:
        """The mean and covariance of each row's strengths, given its results."""
        levels, loadings = self.centre_ + self.spread_ * self.weights_[:, :1], self.weights_[:, 1:]
        scaled = loadings / self.noise_[:, None]
        precisions = (counts @ (_outer(loadings) / self.noise_[:, None])).reshape(-1, self.n_factors, self.n_factors)
        covariances = np.linalg.inv(precisions + np.eye(self.n_factors))
        evidence = (sums @ scaled - counts @ (scaled * levels)) / self.spread_
        return np.einsum("sij,sj->si", covariances, evidence), covariances
