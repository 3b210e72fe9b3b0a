"""What the learning platform records in one term: daily activity, assessments and submissions."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from earlybell.simulator.calendar import Term
from earlybell.simulator.transcript import KEY

# Each assessment's due date as a share of the term, and its weight.
ASSESSMENTS = {
    "A1": (0.13, 10),
    "A2": (0.25, 10),
    "A3": (0.44, 20),
    "A4": (0.62, 10),
    "A5": (0.78, 15),
    "A6": (0.94, 35),
}
# An event's chance on a day with any activity, and its mean count.
EVENTS = {"page": (1.0, 5.0), "quiz": (0.16, 2.0), "forum": (0.09, 1.5)}
WEEKDAYS = np.array([0.3, 0.3, 0.2, 0.1, -0.3, -1.0, -0.4])


def coursework(attempts: pd.DataFrame, term: Term, random: np.random.Generator) -> dict[str, pd.DataFrame]:
    shares, weights = np.array(list(ASSESSMENTS.values())).T
    due = (shares * term.days).astype(int) + attempts["course"].to_numpy()[:, None] % 4
    due = np.minimum(due, term.days - 1)
    plan = attempts[KEY].iloc[np.arange(len(attempts)).repeat(len(ASSESSMENTS))].reset_index(drop=True)
    plan["assessment_id"] = pd.array(list(ASSESSMENTS), dtype="str")[np.tile(np.arange(len(shares)), len(attempts))]
    assessments = plan.assign(due_date=term.start + due.ravel(), weight=np.tile(weights.astype(int), len(attempts)))
    return {
        "activity": _activity(attempts, term, due, random),
        "assessments": assessments.drop(columns="student_id").drop_duplicates(["course_id", "assessment_id"]),
        "submissions": _submissions(attempts, term, due, plan, random),
    }


def _slump(attempts: pd.DataFrame, days: NDArray[np.int64]) -> NDArray[np.float64]:
    """How far, in log odds, work has fallen off: it fades for two weeks, and then drags on or stops."""
    since = days - attempts["fades_on"].to_numpy()[:, None]
    stops = attempts["stops"].to_numpy()[:, None]
    return np.asarray(np.clip(since / 14 + 1, 0, 1) * 1.1 + 7 * (stops & (since >= 0)))


def _activity(attempts: pd.DataFrame, term: Term, due: NDArray[np.int64], random: np.random.Generator) -> pd.DataFrame:
    count, days = len(attempts), np.arange(term.days)
    student = np.unique(attempts["student"], return_inverse=True)[1]
    people = student.max(initial=0) + 1
    rhythm = WEEKDAYS[days % 7] - 0.4 * days / term.days
    rhythm[term.holiday] -= 2.5
    # Some good students hardly use the platform, and some courses hardly need it.
    level = -1.05 + 0.4 * attempts["effort"].to_numpy() + random.normal(0, 0.45, people)[student]
    level += 0.35 * np.sin(attempts["course"].to_numpy() * 7.0)
    mood = random.normal(0, 0.3, (people, term.weeks)).cumsum(axis=1) * 0.6 + random.normal(
        0, 0.4, (people, term.weeks)
    )
    odds = level[:, None] + rhythm + mood[student][:, days // 7] - _slump(attempts, days)
    for ahead, rush in enumerate((1.3, 0.9, 0.4)):
        odds[np.arange(count)[:, None], due - ahead] += rush
    withdrawn = term.start + days > attempts["withdrawn_on"].to_numpy()[:, None]
    row, day = np.nonzero((random.random(odds.shape) < expit(odds)) & ~withdrawn)
    chances, means = np.array(list(EVENTS.values())).T
    visit, event = np.nonzero(random.random((len(row), len(EVENTS))) < chances)
    row, day = row[visit], day[visit]
    events = {
        "date": term.start + day,
        "event": pd.array(list(EVENTS), dtype="str")[event],
        "count": random.geometric(1 / (1 + (means[event] - 1) * np.exp(0.4 * (level[row] + 1)))),
    }
    return attempts[KEY].iloc[row].reset_index(drop=True).assign(**events)


def _submissions(
    attempts: pd.DataFrame, term: Term, due: NDArray[np.int64], plan: pd.DataFrame, random: np.random.Generator
) -> pd.DataFrame:
    effort, performance = (attempts[name].to_numpy()[:, None] for name in ("effort", "performance"))
    slump = _slump(attempts, due)
    date = term.start + np.clip(
        due + random.normal(-1 - 0.6 * effort + slump, 1.6).round().astype(int), 0, term.days - 1
    )
    handed_in = random.random(due.shape) < expit(3 + 0.6 * effort + 0.4 * performance - 1.3 * slump)
    handed_in &= ~(date > attempts["withdrawn_on"].to_numpy()[:, None])
    score = random.normal(80 + 9 * performance - 6 * slump + random.normal(0, 4, effort.shape), 9).clip(0, 100).round()
    scored_on = np.minimum(date + random.integers(2, 10, due.shape), term.end)
    work: pd.DataFrame = plan.assign(date=date.ravel(), score=score.ravel(), scored_on=scored_on.ravel())
    return work.iloc[np.flatnonzero(handed_in)]
