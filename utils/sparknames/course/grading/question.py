"""Review quiz questions: predictions that link to the lesson after a wrong answer."""

import json
from dataclasses import dataclass, replace
from typing import ClassVar

from pyspark.sql import SparkSession

from sparknames.course.grading.prediction import Option, Prediction
from sparknames.course.grading.verdict import Verdict, VerdictStatus
from sparknames.course.paths import get_course_root
from sparknames.course.ui.display import View
from sparknames.course.ui.templating import render_html


@dataclass(frozen=True, kw_only=True)
class QuizQuestion(Prediction):
    """`section` is the heading, in the file `notebook`, of the text that explains the answer."""

    heading: ClassVar[str] = "Review."
    notebook: str
    section: str

    def find_section_url(self) -> str:
        """Return the URL of the cell that contains `section`.

        JupyterLab can scroll to a cell id in a notebook that is not rendered yet, but not to a
        heading.
        """
        try:
            cells = json.loads((get_course_root() / "notebooks" / self.notebook).read_bytes())[
                "cells"
            ]
            (cell_id,) = (
                cell["id"] for cell in cells if f"## {self.section}" in "".join(cell["source"])
            )
        except OSError, ValueError:  # An instructor has removed or edited the section.
            return self.notebook
        return f"{self.notebook}#cell-id={cell_id}"

    def render_link(self, url: str) -> View:
        label = f"lesson {self.notebook[:2]}, “{self.section.replace('`', '')}”"
        html = render_html(t'<p><b>Read again:</b> <a href="{url}">{label}</a>.</p>')
        return View(html, f"Read again: {label}.")

    def grade_option(self, spark: SparkSession, selected_option: Option) -> Verdict:
        verdict = super().grade_option(spark, selected_option)
        if verdict.status is VerdictStatus.CORRECT:
            return verdict
        return replace(verdict, details=verdict.details + self.render_link(self.find_section_url()))
