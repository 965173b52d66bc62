"""The base class of exercises, which grades an answer against the solution."""

import dis
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from sparknames import small_frame
from sparknames.course.grading import lineage
from sparknames.course.grading.edge_case_rows import EDGE_CASE_KINDS, ExerciseTable, Rows
from sparknames.course.grading.edge_cases import EDGE_CASES_BY_COLUMN
from sparknames.course.grading.results import AnswerResult, build_error_result, describe_type
from sparknames.course.grading.snippets import dedent_snippet, evaluate_snippets, is_expression
from sparknames.course.grading.sql import remove_quoted_text
from sparknames.course.grading.tips import get_backslash_tip
from sparknames.course.grading.verdict import (
    InvalidAnswerError,
    Mistake,
    UngradableAnswerError,
    Verdict,
    VerdictStatus,
)
from sparknames.course.ui.display import View, render_code_block, render_paragraph

MAX_FEEDBACK_ROWS = 4
MAX_RESULT_ROWS = 10_000
OTHER_TABLES_MESSAGE = (
    "Your answer reads a table of its own, so it does not work on the check's rows alone. "
    "Use only the tables that the task names, and in a function only its arguments."
)


def _is_not_attempted(answer: Any) -> bool:
    """Return whether `answer` still has the starter's `...`, in Python or in unquoted SQL."""
    if isinstance(answer, str):
        return not answer.strip() or "..." in remove_quoted_text(answer)
    if callable(answer) and hasattr(answer, "__code__"):
        # A placeholder is returned, assigned or passed. The `...` of `tuple[str, ...]` is not.
        return any(
            instruction.argval is ...
            and next_instruction.opname.startswith(("RETURN", "STORE", "CALL"))
            for instruction, next_instruction in pairwise(dis.get_instructions(answer.__code__))
        )
    return answer is ...


def get_input_frame(spark: SparkSession, table: ExerciseTable) -> DataFrame:
    frames, key = lineage.get_session_cache(spark), (table.schema, *map(tuple, table.rows))
    if key not in frames:
        # Spark evaluates a local relation before it simplifies expressions, so lower(upper(name))
        # would behave differently on a file. The sort defers evaluation and is optimized away.
        frames[key] = small_frame(spark, table.rows, table.schema).sortWithinPartitions(F.lit(""))
    return frames[key]


@dataclass(kw_only=True)
class Exercise(ABC):
    """The definition of one task, used by the notebook, the grader and the answer key.

    `key` is also the name of the variable or function that holds the answer. `solution`, and each
    mistake's code, is an expression or else statements that define that name. `starter` defaults to
    `KEY = ...`; it must run, and leave `...` for the learner. `setup_code` runs first and is not
    shown: it defines the names that the lesson has defined by then. With `requires_sql`, only a SQL
    string is accepted. `query_validator` may inspect the answer's DataFrame, such as its plan, and
    return a rejection message. `sql_solution` is the solution in SQL, if the task can be done in
    SQL. `task` is Markdown; in the other texts only `backticks` are markup.

    An answer must also agree with the solution on generated rows: the values in `edge_cases`,
    selected by `edge_case_set` or else by column name, and at most `variant_limit` edits of the
    examples. `excluded_kinds` lists the kinds of value that the task leaves unspecified. `encoders`
    maps a column to functions, such as a hash, that are applied round-robin to its generated
    values. `precondition` takes the text values of a generated row without NULL, and returns
    whether the task specifies the result for that row.
    """

    key: str
    title: str
    task: str
    hints: Sequence[str]
    solution: str
    explanation: str
    sql_solution: str = ""
    mistakes: Sequence[Mistake] = ()
    starter: str = ""
    setup_code: str = ""
    requires_sql: bool = False
    is_optional: bool = False  # Whether the exercise is under a heading that starts "Optional".
    query_validator: Callable[[DataFrame], str | None] | None = None
    edge_case_set: str = ""
    excluded_kinds: Sequence[str] = ()
    encoders: Mapping[str, Sequence[Callable[[str], str]]] = field(default_factory=dict)
    precondition: Callable[..., object] | None = None
    variant_limit: int | None = None
    _results: dict[str, AnswerResult] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if unknown_names := (set(self.excluded_kinds) - EDGE_CASE_KINDS) | (
            {self.edge_case_set} - {"", *EDGE_CASES_BY_COLUMN}
        ):
            raise ValueError(
                f"Exercise {self.key!r} has unknown excluded_kinds or edge_case_set: "
                f"{sorted(unknown_names)}"
            )

    @abstractmethod
    def run_answer(self, spark: SparkSession, answer: Any) -> AnswerResult:
        """Run `answer` on the cases and the generated rows, in one query for speed."""

    @abstractmethod
    def compare_results(self, result: AnswerResult, solution_result: AnswerResult) -> Verdict:
        """Return the verdict for `result`, compared with `solution_result`."""

    @abstractmethod
    def get_example_values(self) -> list[Any]:
        """Return every input value in the exercise's own cases."""

    def describe_sql_answer(self) -> str:
        """Return Markdown that says what a SQL answer is, and which tables or columns it reads."""
        return ""

    def get_starter_code(self) -> str:
        return dedent_snippet(self.starter) or f"{self.key} = ..."

    def to_statements(self, code: str) -> str:
        """Return the `code` of a solution or mistake as statements that define `key`."""
        return (
            f"{self.key} = {dedent_snippet(code)}" if is_expression(code) else dedent_snippet(code)
        )

    def evaluate_answer(self, spark: SparkSession, code: str) -> Any:
        return evaluate_snippets(spark, self.setup_code, self.to_statements(code), self.key)

    def render_hint(self, index: int) -> View:
        return render_paragraph(self.hints[index], lead=f"Hint {index + 1} of {len(self.hints)}.")

    def render_solution(self) -> View:
        code = render_code_block(self.to_statements(self.solution))
        view = render_paragraph("", lead="Solution.") + code
        if self.sql_solution:
            view += render_paragraph("", lead="In SQL.") + render_code_block(self.format_sql_cell())
        return view + render_paragraph(self.explanation)

    def format_sql_cell(self) -> str:
        """Return a notebook cell that checks `sql_solution`."""
        return f"%%sql {self.key}\n{dedent_snippet(self.sql_solution)}"

    def grade_answer(self, spark: SparkSession, answer: Any) -> Verdict:
        if _is_not_attempted(answer):
            return Verdict(
                VerdictStatus.NOT_ATTEMPTED, "Replace `...` with your answer and run the cell."
            )
        if self.requires_sql and not isinstance(answer, str):
            message = (
                f"This exercise asks for SQL in a string; `{self.key}` is {describe_type(answer)}."
            )
            return Verdict(VerdictStatus.UNGRADABLE, message)
        try:
            verdict = self._build_verdict(spark, self._run_catching_errors(spark, lambda: answer))
        except UngradableAnswerError as error:
            return Verdict(VerdictStatus.UNGRADABLE, str(error))
        if verdict.status is VerdictStatus.INCORRECT and (tip := get_backslash_tip(answer)):
            return replace(verdict, message=f"{tip} {verdict.message}")
        return verdict

    def _prepare_rows(self, table: ExerciseTable, generated_rows: Rows) -> list[tuple[Any, ...]]:
        """Apply `encoders` to rows with the columns of `table`, then filter by `precondition`."""
        encoders = [self.encoders.get(name) for name in table.column_names]
        prepared_rows = []
        for row_index, generated_row in enumerate(generated_rows):
            row = tuple(
                encode[row_index % len(encode)](value) if encode and value is not None else value
                for encode, value in zip(encoders, generated_row, strict=True)
            )
            texts = [row[index] for index in table.text_indexes]
            if not self.precondition or None in texts or self.precondition(*texts):
                prepared_rows.append(row)
        return prepared_rows

    def _build_verdict(self, spark: SparkSession, result: AnswerResult) -> Verdict:
        if result.error:
            verdict = Verdict(VerdictStatus.INCORRECT, result.error)
        else:
            verdict = self.compare_results(result, self._get_cached_result(spark, self.solution))
        if verdict.status is VerdictStatus.CORRECT:
            return verdict
        if result.reads_other_tables:
            raise UngradableAnswerError(OTHER_TABLES_MESSAGE)
        for mistake in self.mistakes:
            if self._get_cached_result(spark, mistake.code) == result:
                evidence = render_paragraph(verdict.message) + verdict.details
                return Verdict(verdict.status, mistake.feedback, evidence, mistake)
        return verdict

    def _run_catching_errors(
        self, spark: SparkSession, build_answer: Callable[[], Any]
    ) -> AnswerResult:
        try:
            return self.run_answer(spark, build_answer())
        except Exception as error:
            return build_error_result(error)

    def _get_cached_result(self, spark: SparkSession, code: str) -> AnswerResult:
        """Return the result of the solution's or a mistake's `code`, running it only once."""
        if code not in self._results:
            result = self._run_catching_errors(spark, lambda: self.evaluate_answer(spark, code))
            if result.error and code == self.solution:
                raise UngradableAnswerError(
                    "The check cannot run in this session. Restart the kernel."
                )
            self._results[code] = result
        return self._results[code]

    def _validate_query(self, df: DataFrame) -> DataFrame:
        if self.query_validator and (rejection_message := self.query_validator(df)):
            raise InvalidAnswerError(rejection_message)
        return df
