"""What the benchmarks of one invocation share. Each thing is made when it is first asked for, and only once."""

import filecmp
import shutil
import time
from collections.abc import Iterable
from dataclasses import astuple, dataclass, field
from functools import cached_property
from pathlib import Path

from benchmarks.measuring import Cost, earlybell
from benchmarks.shapes import Shape
from benchmarks.simulation import write_simulation
from earlybell.fingerprints import fingerprint
from earlybell.project import PACKAGE, Project


class Unsuitable(Exception):  # noqa: N818
    """A benchmark cannot be taken on this university."""


@dataclass
class Bench:
    """A simulated university of this shape, unless `real` names a project folder."""

    folder: Path
    shape: Shape
    real: Path | None = None
    as_of: str | None = None
    automl_seconds: int | None = None
    _has_failed: bool = field(default=False, init=False)

    @property
    def title(self) -> str:
        return str(self.real or f"A simulated university of {self.shape.students:,} students, seed {self.shape.seed}")

    @cached_property
    def simulation(self) -> Path:
        if self.real:
            raise Unsuitable("it needs a simulated university, whose future is known")
        code = [*(PACKAGE / "simulator").glob("*.py"), *map(Path(__file__).with_name, ["simulation.py", "future.py"])]
        version = fingerprint(astuple(self.shape), [path.read_text(encoding="utf-8") for path in sorted(code)])
        folder, started = self.folder / f"simulated-{self.shape.students}-{version}", time.perf_counter()
        if not folder.exists():
            write_simulation(self.shape, folder)
            print(f"  Simulated in {time.perf_counter() - started:.0f} s")
        return folder

    @property
    def source(self) -> Path:
        """The settings and the first delivery."""
        return self.real or self.simulation / "first"

    def scratch(self, name: str) -> Path:
        """A path with nothing at it, among the results."""
        path = self.folder / f"results-{'real' if self.real else self.shape.students}" / name
        shutil.rmtree(path, ignore_errors=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def new_project(self, name: str) -> Path:
        folder = self.scratch(name)
        shutil.copytree(self.source / "inbox", folder / "inbox")
        shutil.copy(self.source / "earlybell.toml", folder)
        return folder

    def deliver(self, later: str, project: Path, kinds: Iterable[str] = ("*",)) -> None:
        """Export the `week` or the `term` to an inbox. A file that has not changed is not touched."""
        for path in (path for kind in kinds for path in (self.simulation / later).glob(f"inbox/{kind}/*")):
            target = project / "inbox" / path.parent.name / path.name
            if not (target.exists() and filecmp.cmp(path, target, shallow=False)):
                shutil.copy(path, target)

    @cached_property
    def _project(self) -> Path:
        return self.new_project("project")

    def run(self, what: str) -> Cost:
        if self._has_failed:
            raise Unsuitable("an earlier run failed, and a second try would be timed with part of its work done")
        self._has_failed = True
        cost = earlybell(what, "run", self._project, *(["--as-of", self.as_of] if self.as_of else []))
        self._has_failed = False
        return cost

    @cached_property
    def first(self) -> Cost:
        return self.run(f"A first run{'' if self.real else f' on {self.shape.students:,} students'}")

    @property
    def project(self) -> Project:
        """After its first run."""
        _ = self.first
        return Project.at(self._project)

    @cached_property
    def week(self) -> Cost:
        return self.run_after("week")

    def run_after(self, later: str) -> Cost:
        _ = self.simulation
        self.deliver(later, self.project.root)
        return self.run(f"A run with one new {later}")
