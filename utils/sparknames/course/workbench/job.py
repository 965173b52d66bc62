"""The workbench's state without widgets: the open files, their pipeline steps and the export."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow.compute as pc
from pyspark.sql import DataFrame

from sparknames import Contract
from sparknames.course.workbench import steps
from sparknames.course.workbench.calls import PipelineStep
from sparknames.course.workbench.column_choices import create_choice, restore_choice
from sparknames.course.workbench.decisions import Decisions
from sparknames.course.workbench.directories import CourseDirectories, find_unused_path
from sparknames.course.workbench.open_file import OpenFile
from sparknames.course.workbench.review import PairReview
from sparknames.course.workbench.review_workbook import build_workbook
from sparknames.course.workbench.runner import SessionFactory, StepRunner
from sparknames.course.workbench.store import DecisionStore
from sparknames.errors import UserFacingError
from sparknames.files import Export
from sparknames.files.arrow_conversion import cast_to_display_types, collect_arrow_table
from sparknames.files.column_names import deduplicate_column_names
from sparknames.files.writing import write_arrow_table

_MAX_AUTO_RUN_ROWS = 10_000
_SAMPLES = {"first": ("members.csv", {}), "second": ("signups.csv", {"encoding": "cp1252"})}


class NoOpenFileError(UserFacingError):
    """A panel needs an input file that is not open."""


class WorkbenchJob:
    """Finds the duplicates in one open file, or links two open files."""

    def __init__(self, get_session: SessionFactory, directories: CourseDirectories) -> None:
        self.runner, self.directories = StepRunner(get_session), directories
        self.open_files: dict[str, OpenFile | None] = {}  # None for a file that could not be read.
        self.policy = "match_key"
        self.store = DecisionStore(directories.root)
        self._review: PairReview | None = None
        self._decisions: dict[object, Decisions] = {}

    def open_file(self, path: Path, role: str = "first", **options: Any) -> None:
        """Open the "first" or the "second" file, with `read_table`'s options."""
        self.open_files[role] = None  # If parsing fails, no panel may keep the previous file.
        self.open_files[role] = file = OpenFile(self.runner.get_session, path, role, **options)
        self._sync_store([file])

    def retry_store(self) -> None:
        """Write what is unsaved and read the store again, after an error."""
        self._sync_store([file for file in self.open_files.values() if file])

    def save_choices(self) -> None:
        """Store the policy, and the name and evidence columns of the open files."""
        files = [file for file in self.open_files.values() if file]
        self.store.add_entries(create_choice(self.store, file, self.policy) for file in files)

    def get_decisions(self, files: Sequence[OpenFile] = ()) -> Decisions:
        """Return the decisions about `files`, by default about all the open files."""
        files = files or self.files
        cache_key = tuple((file, *file.name_columns) for file in files)
        if cache_key not in self._decisions:
            # Keep at most one instance for one file and one for two, so none misses a record.
            self._decisions = {
                other_key: decisions
                for other_key, decisions in self._decisions.items()
                if len(decisions.files) != len(files)
            }
            self._decisions[cache_key] = Decisions(self.store, files)
        return self._decisions[cache_key]

    def open_sample(self, role: str) -> None:
        file_name, options = _SAMPLES[role]
        self.open_file(self.directories.get_sample_path(file_name), role, **options)

    def close_second_sample(self) -> None:
        """Close the second file if it is the sample, so that user data is not linked with it."""
        second = self.open_files.get("second")
        if second and second.path == self.directories.get_sample_path(_SAMPLES["second"][0]):
            del self.open_files["second"]

    def get_file(self, role: str = "first") -> OpenFile:
        if file := self.open_files.get(role):
            return file
        raise NoOpenFileError(f"Open the {role} file, and this panel fills in.")

    @property
    def files(self) -> list[OpenFile]:
        return [
            self.get_file(),
            *([self.get_file("second")] if "second" in self.open_files else []),
        ]

    @property
    def is_large(self) -> bool:
        return (
            sum(file.cells.num_rows for file in self.open_files.values() if file)
            > _MAX_AUTO_RUN_ROWS
        )

    def build_load_step(self, file: OpenFile) -> PipelineStep:
        return steps.build_load_step(file, self.directories.format_path(file.path))

    def build_key_steps(self) -> list[PipelineStep]:
        return [
            steps.build_key_step(file, self.build_load_step(file), self.policy)
            for file in self.files
        ]

    def build_link_step(self) -> PipelineStep:
        return steps.build_link_step(self.get_decisions(), self.build_key_steps(), self.policy)

    def get_review(self) -> PairReview:
        pairs = self.runner.collect_result(self.build_link_step(), "best_first")
        review, decisions = self._review, self.get_decisions()
        if review is None or review.source_table is not pairs or review.decisions is not decisions:
            review = self._review = PairReview(pairs, decisions)
        return review

    def build_group_step(self) -> PipelineStep:
        return steps.build_group_step(self.build_link_step(), self.get_review().decisions)

    def build_outcome_step(self) -> PipelineStep:
        return steps.build_outcome_step(self.files, self.build_group_step())

    def find_export_path(self, name_suffix: str) -> Path:
        return find_unused_path(
            self.directories.root / "exports", f"{self.get_file().path.stem[:40]}-{name_suffix}"
        )

    def build_export_step(self, extension: str) -> PipelineStep:
        path = self.find_export_path(f"matched.{extension}")
        return steps.build_export_step(
            self.files,
            self.build_outcome_step(),
            self.get_decisions(self.files[:1]),
            self.policy,
            self._get_export_layout()[0],
            self.directories.format_path(path),
            partial(self._write_export, path),
        )

    def export_result(self, extension: str = "xlsx") -> Export:
        """Export all rows and columns, the link results and the contract to an unused path."""
        self.store.flush_entries()
        return self.runner.run_step(self.build_export_step(extension))["export"]

    def export_pairs(self) -> Export:
        """Save the pairs to review, and any others that were decided, as a workbook."""
        review = self.get_review()
        pairs = [*review.proposed["review"], *review.decisions.by_pair]
        table = build_workbook(review.decisions, {pair: review.get_reason(pair) for pair in pairs})
        with self.directories.guard_export(path := self.find_export_path("pairs.xlsx")):
            return write_arrow_table(table, path, None)

    def _sync_store(self, files: Sequence[OpenFile]) -> None:
        """Write and reload the store, then restore the saved choices for `files`."""
        self.store.flush_entries()
        self.store.load_entries()
        self._decisions.clear()
        for file in files:
            choice = restore_choice(self.store, file)
            # A store that was edited, or written by a later release, may name an unknown policy.
            if choice and file.role == "first" and choice.policy in steps.POLICIES:
                self.policy = choice.policy

    def _get_export_layout(self) -> tuple[list[str], list[int]]:
        """Return the export's column names, and the index of each file's first column.

        On a name collision, the first file's column keeps its name.
        """
        first, *second = self.files
        first_columns = [*first.columns, "name_group"]
        if not second:
            return deduplicate_column_names([*first_columns, "name_note"]), [0]
        second_columns = [f"second_{name}" for name in second[0].columns]
        *names, outcome, reason = deduplicate_column_names(
            [*first_columns, *second_columns, "outcome", "reason"]
        )
        return [outcome, reason, *names], [2, 2 + len(first_columns)]

    def _write_export(self, path: Path, df: DataFrame, _: str, contract: Contract) -> Export:
        """Write `df` like `write_table`, but report progress and restore the xlsx cell types."""
        table = collect_arrow_table(df if path.suffix == ".parquet" else cast_to_display_types(df))
        for file, column_offset in zip(self.files, self._get_export_layout()[1], strict=True):
            row_indices = pc.subtract(
                table.column(column_offset + file.columns.index(file.id_column)), 1
            )
            for column_name, typed_column in (
                file.table.typed_columns.items() if path.suffix == ".xlsx" else ()
            ):
                column_index = column_offset + file.columns.index(column_name)
                table = table.set_column(
                    column_index, table.column_names[column_index], typed_column.take(row_indices)
                )
        with self.directories.guard_export(path):
            return write_arrow_table(
                table, path, contract, on_progress=partial(self.runner.on_progress, "Writing")
            )
