"""What grade each registration will end in, and how likely it is to be a fail."""

from typing import TYPE_CHECKING

import pandas as pd

from earlybell.learning.context import TaskContext
from earlybell.learning.models import Model, Trained
from earlybell.learning.predictors import PREFIX
from earlybell.learning.training import current_model, from_backtest, skip
from earlybell.tasks.grades_inputs import KEY, read_history, read_rows, read_scale, read_transcripts
from earlybell_ml.evaluation.examples import too_few

if TYPE_CHECKING:
    from earlybell_ml.grades.forecaster import Findings

TARGET = "course_grade"
TO_FORECAST = "is_open or transcript in (select transcript from course_grade_features where awaits_grade)"


def run(context: TaskContext) -> None:
    [(grades,)] = context.sql("select count(merit) from course_grade_results").fetchall()
    if reason := too_few(grades, of="course grades of finished terms"):
        skip(context, TARGET, reason)
    elif model := _model(context):
        context.save("course_predecessors", model.estimator.bearing().assign(model_id=model.card.model_id))
        _forecast(context, model)
        _impute(context)


def _model(context: TaskContext) -> Model | None:
    settings = context.settings

    def train(_: Model | None) -> Trained:
        from earlybell_ml.grades.forecaster import Forecaster

        forecaster = Forecaster(settings.forecasts.model, settings.forecasts.imputer or "reconstruction")
        return _described(context, forecaster, forecaster.learn(read_history(context)))

    outcomes = context.frame("select period, sum(fingerprint)::varchar from course_grade_results group by all")
    inputs = context.frame("select distinct name from student_predictors order by all")["name"]
    return current_model(
        context,
        TARGET,
        train,
        outcomes=outcomes,
        inputs=["transcript", "registrations", *(PREFIX + inputs)],
        settings=[settings.model_dump(include={"forecasts", "grading", "warnings"}), read_scale(context)],
    )


def _described(context: TaskContext, forecaster: object, findings: "Findings") -> Trained:
    """One row of figures per term, part and candidate, with errors on the scale's own numbers."""
    periods = context.frame("select period, arg_min(term, term_index) as term from int_forecast_terms group by all")
    terms = dict(zip(periods["period"], periods["term"], strict=True))
    figures = findings.figures(context.settings.warnings.shares.at_or_above)
    figures[["rmse", "mae"]] *= abs(read_scale(context)[1])
    parts = {name: from_backtest(context, result, terms) for name, result in findings.backtests.items()}
    return Trained(
        estimator=forecaster,
        chosen="; ".join(f"{name} by {part.chosen}" for name, part in parts.items()),
        trained_through=parts["grade"].trained_through,
        outcomes=parts["grade"].outcomes,
        figures=figures.assign(term=figures.pop("period").map(terms)),
        held_out=_with_student_ids(context, parts["fails"].held_out) if "fails" in parts else None,
        held_out_by=parts["grade"].held_out_by,
        beats_base_rate=parts.get("fails", parts["grade"]).beats_base_rate,
        notes=parts["grade"].notes,
    )


def _with_student_ids(context: TaskContext, held_out: pd.DataFrame | None) -> pd.DataFrame | None:
    """The forecaster knows students only by number."""
    ids = context.frame("select distinct student, student_id from int_study_terms").set_index("student")["student_id"]
    return None if held_out is None else held_out.assign(student_id=held_out["student_id"].map(ids))


def _forecast(context: TaskContext, model: Model) -> None:
    rows = read_rows(context, TO_FORECAST)
    # A grade that is still awaited after its term keeps the forecast it has, and is not forecast with hindsight.
    made = context.saved("grade_forecasts").filter(f"run_id < {context.run_id}").set_alias("made")
    late = context.sql("from course_grade_features where awaits_grade and not is_open").set_alias("late")
    kept = late.join(made, "student_id, career, term, course_id", "semi").project("transcript, course_id").fetchall()
    wanted = rows["awaits_grade"] & ~pd.MultiIndex.from_frame(rows[["transcript", "listed_id"]]).isin(kept)
    if not wanted.any():
        return
    merits = model.estimator.predict(rows, read_transcripts(context, TO_FORECAST))[wanted]
    worst, span, _ = read_scale(context)
    grades = (worst + span * merits[["merit", "lower", "upper"]]).round(2)
    forecasts = (
        rows.loc[wanted, KEY]
        .rename(columns={"listed_id": "course_id"})
        .assign(
            predicted_grade=grades["merit"],
            lower_grade=grades.min(axis=1),
            upper_grade=grades.max(axis=1),
            fail_probability=merits["fail_probability"].round(6),
            relative_rmse=merits["relative_rmse"].round(4),
            is_predictable=merits["relative_rmse"] < context.settings.forecasts.predictable_below,
            uses_interim=merits["uses_interim"],
            model_id=model.card.model_id,
        )
    )
    lowest, highest = sorted(round(end, 2) for end in (worst, worst + span))
    context.save("grade_forecasts", forecasts, lowest=lowest, highest=highest)
    withdrawn = context.frame("from int_withdrawals")
    has_left = pd.MultiIndex.from_frame(forecasts[withdrawn.columns]).isin(pd.MultiIndex.from_frame(withdrawn))
    running = forecasts[rows["is_open"][wanted] & ~has_left]
    for term, risks in running.rename(columns={"fail_probability": "probability"}).groupby("term"):
        context.fix_thresholds("course_grade", str(term), risks)


def _impute(context: TaskContext) -> None:
    from earlybell_ml.grades.gaps import fill_gaps

    cells = context.frame("from imputation_cells order by transcript, course_id")
    filled, errors = fill_gaps(cells, context.settings.forecasts.imputer)
    if len(filled):
        worst, span, _ = read_scale(context)
        students = context.frame("select transcript, student_id, career, term from int_study_terms where is_described")
        imputed = filled.merge(students, on="transcript").assign(
            imputed_grade=lambda cell: (worst + span * cell["merit"]).round(2),
            imputer=errors["imputer"].iloc[0],
            imputer_rmse=round(abs(span) * errors["rmse"].iloc[0], 4),
            hidden_grades=errors["hidden_grades"].iloc[0],
        )
        context.save("imputed_grades", imputed)
