"""Run pipeline steps, and cache each result until its step or the Spark session changes."""

from collections.abc import Callable
from typing import Any

import pyarrow as pa
from pyspark.sql import SparkSession

from sparknames.course.workbench.calls import PipelineStep
from sparknames.errors import UserFacingError
from sparknames.files.arrow_conversion import to_arrow, translate_memory_errors

SessionFactory = Callable[[], SparkSession]


class RunnerPausedError(UserFacingError):
    """A result is not cached, and the runner is paused, so it may not start a Spark job."""


class StepRunner:
    """Runs steps and caches results as Arrow tables, so paging works after Spark has stopped."""

    def __init__(self, get_session: SessionFactory) -> None:
        self.get_session = get_session
        self.is_paused = False
        self.on_progress: Callable[[str, float], None] = lambda *_: None
        self._variables: dict[str, tuple[PipelineStep, dict[str, Any]]] = {}
        self._results: dict[str, tuple[PipelineStep, pa.Table]] = {}

    def collect_result(self, step: PipelineStep, variable: str) -> pa.Table:
        """Return the rows of the DataFrame that `step` assigns to `variable`."""
        if self._results.get(variable, [None])[0] != step:
            if self.is_paused:
                raise RunnerPausedError
            df = self.run_step(step)[variable]
            with translate_memory_errors():
                self._results[variable] = step, to_arrow(df)
        return self._results[variable][1]

    def run_step(self, step: PipelineStep) -> dict[str, Any]:
        """Run `step` and its dependencies, and return all the variables that they assign."""
        with translate_memory_errors():
            return self._run_unless_cached(step, set(), len(step.collect_titles()) + 1)

    def _run_unless_cached(
        self, step: PipelineStep, started_titles: set[str], step_count: int
    ) -> dict[str, Any]:
        spark = self.get_session()
        cached_step, variables = self._variables.get(step.title, (None, {}))
        if cached_step != step or variables["spark"] is not spark:
            variables = {"spark": spark}
            for dependency in step.dependencies:
                variables |= self._run_unless_cached(dependency, started_titles, step_count)
            started_titles |= step.collect_titles()
            self.on_progress(step.title, len(started_titles) / step_count)
            for call in step.calls:
                variables[call.target] = call.evaluate(variables)
            self._variables[step.title] = step, variables
        return variables
