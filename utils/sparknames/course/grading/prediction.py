"""Multiple-choice questions about a snippet's result, graded by running the snippet on Spark."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from pyspark.sql import Column, DataFrame, SparkSession

from sparknames import small_frame
from sparknames.course.grading.results import build_error_result, to_comparable
from sparknames.course.grading.snippets import dedent_snippet, evaluate_snippets
from sparknames.course.grading.verdict import Verdict, VerdictStatus
from sparknames.course.ui.display import (
    View,
    render_code_block,
    render_paragraph,
    render_visible_text,
)
from sparknames.course.ui.short_errors import is_spark_error
from sparknames.course.ui.templating import render_html

ERROR = object()
"""The value of the option "Spark raises an error"."""


def _format_value(value: Any) -> str:
    if value is ERROR:
        return "An error"
    if value is None:
        return "NULL"
    if isinstance(value, str):
        return f'"{render_visible_text(value)}"' if value else '"" (the empty string)'
    return render_visible_text(value)


@dataclass(frozen=True)
class Option:
    """A candidate result, and why it is right or wrong. `label` overrides the displayed value."""

    value: Any
    explanation: str
    label: str = ""

    def __str__(self) -> str:
        return self.label or _format_value(self.value)


@dataclass(frozen=True)
class PredictionOutcome:
    """A snippet's result and the labels of the matching options, as JSON-serializable text."""

    result: str
    right: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Prediction:
    """A question whose `code` is shown and run. The option equal to its result is correct.

    The code ends with an expression. A Column is evaluated on one row, so build it on `F.lit`. A
    DataFrame is converted to its only value, or else to the list of its rows' values. Any other
    value, such as a count, is used unchanged. `setup_code` runs first and is not shown.
    """

    heading: ClassVar[str] = "Predict."
    key: str
    question: str
    code: str
    options: Sequence[Option]
    setup_code: str = ""

    def run_code(self, spark: SparkSession) -> Any:
        try:
            result = evaluate_snippets(spark, self.setup_code, self.code)
            if isinstance(result, Column):
                result = small_frame(spark, [(1,)], "one int").select(result)
            if not isinstance(result, DataFrame):
                return result
            values = [row[0] if len(row) == 1 else tuple(row) for row in result.collect()]
            return values[0] if len(values) == 1 else values
        except Exception as error:
            if is_spark_error(error) and any(option.value is ERROR for option in self.options):
                build_error_result(error)  # Raises if Spark was interrupted, which is not a result.
                return ERROR
            raise

    def find_matching_options(self, result: Any) -> list[Option]:
        return [
            option
            for option in self.options
            if to_comparable(option.value) == to_comparable(result)
        ]

    def render_question(self) -> View:
        return render_paragraph(self.question, lead=self.heading) + render_code_block(
            dedent_snippet(self.code)
        )

    def render_static(self) -> View:
        """Render the question and its options for viewers that run no widgets."""
        items = [t"<li>{option}</li>" for option in self.options]
        lines = "\n".join(f"- {option}" for option in self.options)
        note = t"<p><small><i>Run this cell to choose and to see Spark's answer.</i></small></p>"
        return self.render_question() + View(render_html(t"<ul>{items}</ul>{note}"), lines)

    def compute_outcome(self, spark: SparkSession) -> PredictionOutcome:
        result = self.run_code(spark)
        result_text = "an error" if result is ERROR else _format_value(result)
        return PredictionOutcome(
            result_text, [str(option) for option in self.find_matching_options(result)]
        )

    def build_verdict(self, outcome: PredictionOutcome, selected_option: Option) -> Verdict:
        explanations = View()
        for option in sorted(self.options, key=lambda option: option is not selected_option):
            is_correct = str(option) in outcome.right
            notes = ["your choice"] * (option is selected_option) + ["Spark's answer"] * is_correct
            note = f" ({' and '.join(notes)})" if notes else ""
            explanations += render_paragraph(option.explanation, lead=f"{option}{note}:")
        status = (
            VerdictStatus.CORRECT
            if str(selected_option) in outcome.right
            else VerdictStatus.WRONG_PREDICTION
        )
        return Verdict(status, f"Spark ran the code and gave {outcome.result}.", explanations)

    def grade_option(self, spark: SparkSession, selected_option: Option) -> Verdict:
        return self.build_verdict(self.compute_outcome(spark), selected_option)
