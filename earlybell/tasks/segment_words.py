"""The inputs of segments, in words that a dean can read."""

from earlybell.settings.grading import Grading

ABILITIES = ("quantitative", "language", "major", "practical")


def _inputs(grading: Grading) -> dict[str, tuple[str, dict[str, str]]]:
    """Each column of segment_features with its label, and what to call a segment that is high, low or blank in it."""
    mark = grading.mark_name
    rising, falling = ("slipping", "improving") if grading.resolved.lower_is_better else ("improving", "slipping")
    return {
        "cumulative_mark": (mark, {"blank": "no grades yet"}),
        "mark_over_cumulative": (f"term {mark} less cumulative", {"high": rising, "low": falling}),
        "mark_spread": (f"spread of term {mark}s", {"high": "uneven", "low": "steady", "blank": "one term in"}),
        "pace": ("share of credits earned", {"high": "earning their credits", "low": "losing credits"}),
        "failed_credits": ("failed credits owed", {"high": "owing failed credits", "low": "owing no credits"}),
        "credits_attempted": ("credits this term", {"high": "heavy load", "low": "light load"}),
        "credits_withdrawn": ("credits withdrawn", {"high": "withdrawing from courses", "low": "seldom withdrawing"}),
        "terms_enrolled": ("terms enrolled", {"high": "late in their studies", "low": "early in their studies"}),
        "terms_missed_to_date": ("terms missed", {"high": "back from a break", "low": "no breaks"}),
        "program_changes": ("changes of programme", {"high": "changed programme", "low": "in their first programme"}),
        "program_poor_rate": (
            "programme's rate of poor terms",
            {"high": "in harder programmes", "low": "in easier programmes", "blank": "in new programmes"},
        ),
        "homework_share": ("share of work handed in", {"high": "handing work in", "low": "missing work"}),
        **{
            f"{ability}_lead": (
                f"lead in {ability} courses",
                {
                    "high": f"stronger in {ability} courses",
                    "low": f"weaker in {ability} courses",
                    "blank": f"no {ability} courses yet",
                },
            )
            for ability in ABILITIES
        },
    }


def labels(grading: Grading) -> dict[str, str]:
    return {column: label for column, (label, _) in _inputs(grading).items()}


def wording(grading: Grading) -> dict[str, dict[str, str]]:
    return dict(_inputs(grading).values())
