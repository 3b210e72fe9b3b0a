"""Yang et al.'s experiments: accuracy, AUC, F1 and G-mean by week.

    python -m benchmarks.papers.dropout PROJECT [--target goes_silent] [--weeks 8] [--plot FILE]

PROJECT has been run. As in the paper, 80% of its students train and 20% test, so the figures are kinder than a
backtest on a later term. Every network reads the same number of days.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.base import BaseEstimator
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, recall_score, roc_auc_score
from sklearn.model_selection import GroupShuffleSplit
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

from benchmarks.papers.dropout_baselines import ModelPerWeek, NetworkWithSvm, PlainNetwork
from earlybell.database import connect
from earlybell.project import Project
from earlybell.tasks.dropout_inputs import NOT_INPUTS
from earlybell_ml.dropout import LSTNet, Perceptron, Trees, split_days

FIGURES = ["accuracy", "AUC", "F1", "G-mean"]
PLOTTED = ["LSTNet, adaptive cost", "LSTNet", "LSTM", "boosted trees", "Earlybell's perceptron"]


def methods(days: int) -> dict[str, BaseEstimator]:
    networks = {
        "CNN": PlainNetwork(units=0),
        "LSTM": PlainNetwork(filters=0),
        "CNN-LSTM-SVM": NetworkWithSvm(),
        "LSTNet without skip-GRU": LSTNet(skip_units=0),
        "LSTNet": LSTNet(),
    }
    found = {
        "SVM": ModelPerWeek(SVC(), most_rows=3000),
        "logistic regression": ModelPerWeek(LogisticRegression(max_iter=300)),
        "boosted trees": ModelPerWeek(HistGradientBoostingClassifier(max_iter=60, max_depth=3, max_bins=63)),
        "naive Bayes": ModelPerWeek(GaussianNB(var_smoothing=0.01)),
    }
    for name, network in networks.items():
        for suffix, adaptive in (("", False), (", adaptive cost", True)):
            found[name + suffix] = type(network)(**network.get_params() | {"adaptive_cost": adaptive, "max_days": days})
    for size in (32, 100):
        found[f"LSTNet, adaptive cost, {size} units"] = LSTNet(filters=size, units=size, skip_units=size, max_days=days)
    return found | {"Earlybell's trees": Trees(), "Earlybell's perceptron": Perceptron()}


def read(project: Project, target: str, weeks: int) -> pd.DataFrame:
    with connect(project.working_database, read_only=True) as database:
        rows = database.execute(
            f"from dropout_features where purpose = 'example' and {target} is not null and week <= ?"
            " order by registration_key, week",
            [weeks],
        ).df()
        days = database.execute("from daily_series where purpose = 'example' and day < 7 * ?", [weeks]).df()
    return rows.assign(days=split_days(days, rows["registration_key"]))


def by_week(week: np.ndarray, y: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
    def figures(y: np.ndarray, scores: np.ndarray) -> list[float]:
        said = scores > 0
        g_mean = np.sqrt(recall_score(y, said, average=None).prod())
        return [np.mean(said == y), roc_auc_score(y, scores), f1_score(y, said), g_mean]

    found = {number: figures(y[week == number], scores[week == number]) for number in np.unique(week)}
    return pd.DataFrame.from_dict(found, orient="index", columns=FIGURES)


def plot(results: pd.DataFrame, path: Path) -> None:
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(1, 4, figsize=(11, 3), layout="constrained")
    for name, axis in zip(FIGURES, axes, strict=True):
        table = results[name].unstack("method")[PLOTTED]
        table.plot(ax=axis, title=name, xticks=table.index, legend=False, marker=".")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False)
    figure.savefig(path, dpi=80)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--target", choices=["goes_silent", "does_not_pass"], default="goes_silent")
    parser.add_argument("--weeks", type=int, default=8)
    parser.add_argument("--days", type=int, default=1_500_000, help="days of series that each network trains on")
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()

    rows = read(Project.at(args.project), args.target, args.weeks)
    X, y, week = rows.drop(columns=NOT_INPUTS), rows[args.target].to_numpy(bool), rows["week"].to_numpy()
    train, test = next(GroupShuffleSplit(1, test_size=0.2, random_state=0).split(X, groups=rows["student_id"]))
    print(f"{len(train):,} rows train and {len(test):,} test. Stayers per dropout, by week:")
    print((1 / pd.Series(y).groupby(week).mean() - 1).round(2).to_dict())
    LSTNet(max_days=1).fit(X[:100], y[:100])  # so that no method is charged for loading torch
    found, seconds = {}, {}
    for name, model in methods(args.days).items():
        started = time.process_time()
        model.fit(X.iloc[train], y[train])
        seconds[name] = time.process_time() - started
        if hasattr(model, "decision_function"):
            scores = model.decision_function(X.iloc[test])
        else:
            scores = logit(model.predict_proba(X.iloc[test])[:, 1])
        found[name] = by_week(week[test], y[test], scores)
    results = pd.concat(found, names=["method", "week"])
    for name in FIGURES:
        print(f"\n{name}\n{results[name].unstack('week').loc[list(found)].round(3).to_string()}")
    means = results.groupby("method", sort=False).mean().assign(cpu_seconds=seconds)
    print(f"\nMean over weeks\n{means.round(3).to_string()}")
    if args.plot:
        plot(results, args.plot)


if __name__ == "__main__":
    main()
