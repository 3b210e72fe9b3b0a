"""The WILS paper's three scenarios, cohort by cohort, and the cost of an update against training from scratch.

    python -m benchmarks.papers.term_risk [PROJECT]

PROJECT is a folder with real exports. Without one, a simulated university supplies course grades and homework.
"""

import copy
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from earlybell.learning.context import TaskContext
from earlybell.project import Project
from earlybell.running.job import Job
from earlybell.simulator import simulate
from earlybell.steps import STEPS
from earlybell.tasks import term_risk
from earlybell_ml.evaluation.figures import found_in_top
from earlybell_ml.term_risk.encoding import GrowingEncoder
from earlybell_ml.term_risk.wils import Wils

TEST_COHORTS = 3
TRAINING_COHORTS = 4


def labelled(project):
    job = Job.start(project)
    for step in STEPS[:2]:
        step.take(job)
    with TaskContext.open("benchmark", project, job.settings, job.run.run_id, job.as_of) as context:
        rows = term_risk.read_labelled(context, "poor_term", term_risk.read_features(context)).query("is_continuing")
    cohort = (rows.groupby("student_id").end_date.transform("min") - pd.DateOffset(months=9)).dt.year
    return rows[
        term_risk.usable_inputs("poor_term", rows, rows.drop(columns=["happened", "known_on", "next_mark"]))
    ].assign(happened=rows.happened.astype(bool), cohort=cohort, term=rows.term_index)


def split(rows):
    return rows.drop(columns=["happened", "cohort", "term"]), rows.happened.to_numpy()


def plain():
    return Wils(alpha=1, gamma=0, case_weight=1, replay=0)


def from_scratch(earlier, _, later):
    X, y = split(earlier)
    rivals = {
        "Bernoulli naive Bayes": BernoulliNB(),
        "Gaussian naive Bayes": GaussianNB(),
        "k-NN": KNeighborsClassifier(25),
        "random forest": RandomForestClassifier(100, min_samples_leaf=5, random_state=0),
    }
    models = {"WILS": Wils(), "without the prior": Wils(alpha=1), "without focal loss": Wils(gamma=0, case_weight=1)}
    models |= {"plain network": plain()} | {name: make_pipeline(GrowingEncoder(), m) for name, m in rivals.items()}
    fitted = {name: model.fit(X, y) for name, model in models.items()}
    if dimensions := [name for name in X if "_score" in name and not name.startswith("student.")]:
        fitted["without the five dimensions"] = Wils().fit(X.drop(columns=dimensions), y)
    return fitted


def incremented(earlier, newest, late_inputs):
    """Train without the newest cohort and the late inputs, then update with both."""
    is_new = (earlier.cohort == newest).to_numpy()
    X, y = split(earlier)
    X.loc[~is_new, late_inputs] = np.nan
    before = X[~is_new].drop(columns=late_inputs), y[~is_new]
    stored = Wils().fit(*before)
    return {
        "WILS, not updated": stored,
        "WILS": copy.deepcopy(stored).update(X, y, is_new),
        "plain network": plain().fit(*before).update(X, y, is_new),
    }


def data_increment(earlier, newest, _):
    return incremented(earlier, newest, [])


def feature_increment(earlier, newest, later):
    """Homework arrives late or, in records without it, what is known of students at entry."""
    late = ["homework_share"] if "homework_share" in later else [name for name in later if name.startswith("student.")]
    return incremented(earlier, newest, late)


def figures(model, rows):
    X, y = split(rows)
    risk = model.predict_proba(X)[:, 1]
    hits, tenth = (y & (risk >= 0.5)).sum(), len(y) // 10
    return {
        "precision": hits / max((risk >= 0.5).sum(), 1),
        "recall": hits / y.sum(),
        "precision, top tenth": found_in_top(y, risk, tenth) / tenth,
        "recall, top tenth": found_in_top(y, risk, tenth) / y.sum(),
        "AUC": roc_auc_score(y, risk),
    }


def scenarios(rows):
    results = defaultdict(list)
    for cohort in sorted(rows.cohort.unique())[-TEST_COHORTS - 1 : -1]:
        earlier, later = rows[rows.cohort.between(cohort - TRAINING_COHORTS, cohort - 1)], rows[rows.cohort == cohort]
        for scenario in (from_scratch, data_increment, feature_increment):
            for name, model in scenario(earlier, cohort - 1, later).items():
                results[scenario.__name__.replace("_", " "), name].append(figures(model, later))
    table = pd.DataFrame({key: pd.DataFrame(cohorts).mean() for key, cohorts in results.items()}).T
    table["recall by cohort"] = [" ".join(f"{c['recall']:.2f}" for c in cohorts) for cohorts in results.values()]
    print(table.round(3).to_string())


def update_cost(rows):
    """Four terms in a row are learnt by update, and tested on the two terms that follow each."""
    terms = np.sort(rows.term.unique())
    model, timings = Wils().fit(*split(rows[rows.term < terms[-6]])), []
    for term, last in zip(terms[-6:-2], terms[-4:], strict=True):
        known, test = rows[rows.term <= term], rows[(rows.term > term) & (rows.term <= last)]
        (X, y), started = split(known), time.process_time()
        model.update(X, y, (known.term == term).to_numpy())
        updated = time.process_time()
        fresh = Wils().fit(X, y)
        seconds = (updated - started, time.process_time() - updated)
        timings.append((*seconds, figures(model, test)["AUC"], figures(fresh, test)["AUC"]))
    update, scratch, update_auc, scratch_auc = np.mean(timings, axis=0)
    print(f"update {update:.2f} s of CPU, AUC {update_auc:.4f}; from scratch {scratch:.2f} s, AUC {scratch_auc:.4f}")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else Path(scratch)
        if len(sys.argv) == 1:
            print("Simulated data")
            kinds = ["calendar", "students", "courses", "grades", "completions", "submissions"]
            simulate(students=4000, seed=7, years=8, activity_terms=10).write(source, kinds)
        rows = labelled(Project(source, Path(scratch)))
    scenarios(rows)
    update_cost(rows)


if __name__ == "__main__":
    main()
