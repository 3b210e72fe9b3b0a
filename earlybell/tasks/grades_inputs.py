"""The frames that course-grade forecasts read from dbt's models, named as earlybell_ml.grades expects them."""

import pandas as pd

from earlybell.learning.context import TaskContext
from earlybell.learning.predictors import with_predictors
from earlybell_ml.grades.inputs import History

KEY = ["student_id", "career", "term", "listed_id"]
BOOKKEEPING = [*KEY, "gives_examples", "is_open", "awaits_grade"]
MOST_CATEGORIES = 12
MOST_ROWS = 500_000


def read_scale(context: TaskContext) -> tuple[float, float, float]:
    """The worst grade, the way from it to the best, and the pass mark's share of that way."""
    [(worst, span, pass_merit)] = context.sql("select worst, span, pass_merit from int_grade_range").fetchall()
    return worst, span, pass_merit


def read_rows(context: TaskContext, condition: str) -> pd.DataFrame:
    """The models know a course by its `same_as`. `listed_id` is its code in the registration."""
    rows = context.frame(
        f"""
        select * rename (course_id as listed_id, same_as as course_id) from course_grade_features
        where {condition} order by transcript, listed_id
        """
    )
    rows = with_predictors(context, rows)
    for name in rows.select_dtypes("category").columns:
        values = rows.pop(name)
        for category in values.value_counts().index[:MOST_CATEGORIES]:
            rows[f"{name}={category}"] = (values == category).astype("float32")
    context.check("features/course_grades", rows[["merit", "grades_known", "relative_load", "interim_merit"]])
    return rows


def read_transcripts(context: TaskContext, condition: str) -> pd.DataFrame:
    return context.frame(
        f"""
        select transcript, same_as as course_id, merit::float as merit, failed::float as failed from int_known_grades
        where transcript in (select transcript from course_grade_features where {condition})
        order by all
        """
    )


def read_history(context: TaskContext) -> History:
    sampled = context.sample("course_grade_features where gives_examples", MOST_ROWS, "student")
    examples = f"gives_examples and {sampled}"
    results = context.frame(
        f"""
        select student, same_as as course_id, period, known, merit::float as merit, failed::float as failed
        from course_grade_results where {sampled} order by all
        """
    )
    # Each matrix has the columns that it last had.
    related = context.frame(
        """
        select matrix, other_id, is_predecessor, slot
        from (from int_course_places qualify term_index = max(term_index) over (partition by matrix))
        inner join int_related_courses using (term_index, career, program, study_term)
        """
    )
    rows = read_rows(context, examples).drop(columns=BOOKKEEPING)
    return History(rows, read_transcripts(context, examples), results, related, read_scale(context)[2])
