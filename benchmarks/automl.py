"""Term risk against H2O AutoML, which gets Earlybell's own features and outcomes, and ten times its whole first run.

With --project, the folder's truth.csv has the answers: student_id, term, target and actual. H2O needs Java.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import partial
from pathlib import Path

import h2o
import pandas as pd
from h2o.automl import H2OAutoML
from h2o.backend import H2OLocalServer

from benchmarks import scoring
from benchmarks.bench import Bench, Unsuitable
from benchmarks.measuring import free_port, timed
from earlybell.learning.context import TaskContext
from earlybell.project import Project
from earlybell.settings import load_settings
from earlybell.tasks import term_risk


def examples(project: Project) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame, list[str]]]:
    """For each target: the continuing students that Earlybell learns from, those that it scores, and its inputs."""
    with TaskContext.open("term_risk", project, load_settings(project.settings_file), 0, date.max) as context:
        features = term_risk.read_features(context).query("is_continuing")
        histories = {target: term_risk.read_labelled(context, target, features) for target in term_risk.TARGETS}
    today = features[features["is_latest"]]
    for target, history in histories.items():
        yield target, history, today, term_risk.usable_inputs(target, history, today)


@contextmanager
def server(folder: Path) -> Iterator[None]:
    """One of our own, on loopback. Without a list of its nodes, H2O would look for others by multicast."""
    port = free_port()
    (folder / "nodes").write_text(f"127.0.0.1:{port}\n")
    own = H2OLocalServer.start(
        port=port,
        ice_root=str(folder),
        enable_assertions=False,
        bind_to_localhost=True,
        verbose=False,
        jvm_custom_args=[f"-Dai.h2o.flatfile={folder / 'nodes'}", "-Dsys.ai.h2o.telemetry.disabled=true"],
    )
    try:
        with h2o.connect(server=own, verbose=False, strict_version_check=False, telemetry=False):
            h2o.no_progress()
            yield
    finally:
        own.shutdown()


def predict(history: pd.DataFrame, today: pd.DataFrame, inputs: list[str], seconds: int, folder: Path) -> list[float]:
    # As a file with stated types, so that H2O reads both frames alike.
    types = ["numeric" if pd.api.types.is_numeric_dtype(history[name]) else "enum" for name in inputs]
    frames = []
    for name, rows in {"history": history, "today": today.assign(happened=False)}.items():
        flags = dict.fromkeys(rows[inputs].select_dtypes(["bool", "boolean"]), "Float32")
        rows[[*inputs, "happened"]].astype(flags).to_csv(folder / f"{name}.csv", index=False)
        path = str(folder / f"{name}.csv")
        frames.append(h2o.upload_file(path, header=1, col_types=[*types, "enum"], na_strings=[""]))
    automl = H2OAutoML(max_runtime_secs=seconds, sort_metric="AUC", seed=0, verbosity=None)
    automl.train(y="happened", training_frame=frames[0])
    if automl.leader is None:
        raise RuntimeError(f"H2O finished no model in {seconds} s")
    print(f"  H2O tried {automl.leaderboard.nrows} models on {len(history):,} rows, and chose {automl.leader.model_id}")
    rows = automl.leader.predict(frames[1])["True"].as_data_frame(use_pandas=False, header=False)
    return [float(probability) for (probability,) in rows]


def run(bench: Bench) -> None:
    answers = bench.real / "truth.csv" if bench.real else bench.simulation / "future" / "term_risk.csv"
    if not answers.exists():
        raise Unsuitable(f"it needs the outcomes in {answers}")
    truth = scoring.read_rows(answers)
    if set(truth.get("target", ())) != set(term_risk.TARGETS):
        raise Unsuitable(f"{answers} does not hold the outcomes of term risk")
    seconds = max(round((bench.automl_seconds or 10 * bench.first.wall) / len(term_risk.TARGETS)), 1)
    folder = bench.scratch("automl")
    folder.mkdir()
    tasks = list(examples(bench.project))
    with server(folder):
        for target, history, today, inputs in tasks:
            risks, cost = timed(partial(predict, history, today, inputs, seconds, folder))
            print(f"  H2O was given {seconds} s for {target}, and took {cost.wall:.0f} s")
            theirs = today.assign(target=target, probability=risks)
            scoring.compare("term_risk", truth[truth["target"] == target], bench.project.warehouse, theirs, "H2O")
