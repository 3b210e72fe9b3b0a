"""A figure beside its limit."""

MISSED: list[str] = []


def at_most(what: str, figure: float, limit: float, digits: int = 2) -> None:
    _judge(f"{what}: {figure:.{digits}f}, at most {limit:.{digits}f}", figure <= limit)


def at_least(what: str, figure: float, limit: float, digits: int = 2) -> None:
    _judge(f"{what}: {figure:.{digits}f}, at least {limit:.{digits}f}", figure >= limit)


def _judge(line: str, is_met: bool) -> None:
    print(f"  {'met' if is_met else 'MISSED':<7}{line}", flush=True)
    if not is_met:
        MISSED.append(line)
