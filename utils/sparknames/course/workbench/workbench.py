"""The `Workbench`, which creates the panels of one job on first access."""

import atexit
from functools import cache, cached_property
from typing import Any

from sparknames.course import memory
from sparknames.course.workbench import result_panels
from sparknames.course.workbench.directories import CourseDirectories
from sparknames.course.workbench.file_panel import FilePanel, SecondFilePanel
from sparknames.course.workbench.job import WorkbenchJob
from sparknames.course.workbench.job_panel import JobPanel
from sparknames.course.workbench.review_panel import ReviewPanel


def _create_lazy_panel(panel_class: type[JobPanel]) -> Any:
    return cached_property(lambda self: panel_class(self.job, self._panels))


class Workbench:
    """Exposes each panel as an attribute. All panels share `job`, which starts with a sample."""

    file = _create_lazy_panel(FilePanel)
    audit = _create_lazy_panel(result_panels.AuditPanel)
    policy = _create_lazy_panel(result_panels.PolicyPanel)
    groups = _create_lazy_panel(result_panels.GroupsPanel)
    candidates = _create_lazy_panel(ReviewPanel)
    second_file = _create_lazy_panel(SecondFilePanel)
    join = _create_lazy_panel(result_panels.JoinPanel)
    export = _create_lazy_panel(result_panels.ExportPanel)

    def __init__(self, job: WorkbenchJob) -> None:
        self.job = job
        self._panels: list[JobPanel] = []
        if not job.open_files:
            job.open_sample("first")

    def __repr__(self) -> str:
        return "Workbench: file, audit, policy, groups, candidates, second_file, join, export"


@cache
def workbench() -> Workbench:
    """Return this kernel's one workbench, so rerunning a cell keeps its files and decisions."""
    job = WorkbenchJob(memory.lesson_spark, CourseDirectories.from_learner_directory())
    atexit.register(job.store.flush_entries)  # Retry any failed write before exit.
    return Workbench(job)
