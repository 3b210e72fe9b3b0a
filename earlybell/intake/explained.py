"""Makes sure that the calendar and scale in force still explain what was delivered earlier.

A file is checked when it arrives. Later a calendar can be unloaded, or the scale changed after the file left the inbox.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from earlybell.intake.kinds import KINDS
from earlybell.intake.record import Delivery
from earlybell.refusal import Refusal

if TYPE_CHECKING:
    from earlybell.settings import Settings


def require_explained(deliveries: Sequence[Delivery], settings: "Settings") -> None:
    scale = settings.grading.resolved
    terms = {term for delivery in deliveries if delivery.kind == "calendar" for term in delivery.terms}
    grades = {*scale.grades, *(grade for d in deliveries if d.kind == "grade_scale" for grade in d.grades)}

    def is_on_scale(grade: str) -> bool:
        if scale.minimum is None or scale.maximum is None or not grade.lstrip("-").replace(".", "", 1).isdecimal():
            return grade in grades
        return grade in grades or scale.minimum <= float(grade) <= scale.maximum

    problems = []
    for delivery in deliveries:
        unknown = {
            "calendar": sorted(set(delivery.terms) - terms - {""}) if "term" in KINDS[delivery.kind].fields else [],
            "grade_scale": [grade for grade in delivery.grades if not is_on_scale(grade)],
        }
        problems += [
            f"{delivery.file}, delivered earlier, has {', '.join(values[:20])}, which the {kind} in force lacks. Add "
            f"them in inbox/{kind}/, or take the file back with `earlybell unload PROJECT {delivery.number}`."
            for kind, values in unknown.items()
            if values
        ]
    if problems:
        raise Refusal(*problems)
