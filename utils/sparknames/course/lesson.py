"""The `lesson` object of a notebook: its Spark session, checks, hints, predictions and score."""

import time
from collections.abc import Mapping
from typing import Any

from IPython.display import display, update_display
from pyspark.sql import SparkSession

from sparknames.course import lessons, memory
from sparknames.course.grading import Option, Prediction, Verdict, VerdictStatus
from sparknames.course.paths import find_learner_directory
from sparknames.course.progress import overview
from sparknames.course.progress.store import EventType, get_shared_progress
from sparknames.course.sql_magic import enable_sql_cells
from sparknames.course.ui.display import View, get_ipython_shell, render_paragraph, show_output
from sparknames.course.ui.short_errors import load_ipython_extension
from sparknames.errors import UserFacingError

# These lessons benchmark Spark or read the learner's files, which `small_data=True` would slow.
_LARGE_DATA_LESSONS = (9, 10)


def _get_item[Item](items: Mapping[str, Item], key: str, item_kind: str) -> Item:
    if not isinstance(key, str) or key not in items:
        raise UserFacingError(
            f"Name one of this lesson's {item_kind}s, in quotes: {', '.join(items)}."
        )
    return items[key]


class Lesson:
    """A lesson's content and the learner's progress in it. Widget modules are imported lazily."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.content = lessons.load_content(number)
        self._progress = get_shared_progress(find_learner_directory())

    def __repr__(self) -> str:
        return f"Lesson {self.number:02}"

    def check(self, key: str, answer: Any) -> None:
        """Run `answer` on the exercise's cases, and show the verdict."""
        from sparknames.course.grading.controls import HelpButtons

        exercise = _get_item(self.content.exercises, key, "exercise")
        verdict = exercise.grade_answer(memory.lesson_spark(), answer)
        lesson_state = self._progress.get_lesson_state(self.number)
        show_output(verdict.to_view())
        if verdict.status is VerdictStatus.CORRECT:
            self._record_event("solved", key)
        elif key in lesson_state.solved:
            show_output(
                render_paragraph("You solved this exercise earlier, and that still counts.")
            )
        elif verdict.status is VerdictStatus.INCORRECT:
            self._record_event("not yet", key, verdict.mistake.feedback if verdict.mistake else "")
        self._show_notice()
        if get_ipython_shell():
            show_output(
                HelpButtons(
                    exercise,
                    shown_hint_count=min(lesson_state.hints[key], len(exercise.hints)),
                    request_hint=lambda: self._record_next_hint(key),
                    record_solution_view=lambda: self._record_event("solution", key),
                )
            )

    def hint(self, key: str) -> None:
        """Show the hints that were already revealed, and the next one."""
        exercise = _get_item(self.content.exercises, key, "exercise")
        show_output(sum(map(exercise.render_hint, range(self._record_next_hint(key))), View()))

    def solution(self, key: str) -> None:
        """Show a solution, and why it works."""
        show_output(_get_item(self.content.exercises, key, "exercise").render_solution())
        self._record_event("solution", key)

    def predict(self, key: str) -> None:
        """Ask the learner to predict some code's result. Spark runs it once they have chosen."""
        self._show_prediction(_get_item(self.content.predictions, key, "prediction"))

    def quiz(self) -> None:
        """Ask the review questions of the part that this lesson ends."""
        if not self.content.quiz:
            raise UserFacingError("Only the last lesson of a part has a quiz.")
        for question in self.content.quiz.values():
            self._show_prediction(question)

    def _show_prediction(self, prediction: Prediction) -> None:
        from sparknames.course.grading.controls import PredictionPanel

        key = prediction.key

        def grade_choice(choice: Option) -> Verdict:
            verdict = prediction.grade_option(memory.lesson_spark(), choice)
            is_correct = verdict.status is VerdictStatus.CORRECT
            self._record_event(
                "predicted right" if is_correct else "predicted wrong", key, str(choice)
            )
            # Replace the widget with static output, which is saved with the notebook.
            self._update_output(
                f"prediction-{key}", prediction.render_question() + verdict.to_view()
            )
            return verdict

        first_choice = self._progress.get_lesson_state(self.number).first_choices.get(key)
        for option in prediction.options:
            if str(option) == first_choice:
                verdict = prediction.grade_option(memory.lesson_spark(), option)
                show_output(prediction.render_question() + verdict.to_view())
                return
        self._show_output(f"prediction-{key}", PredictionPanel(prediction, grade_choice))

    def finish(self) -> None:
        """Show the score, which is updated until the page is reloaded."""
        self._record_event("finished")
        self._show_output("score", self.score())
        self._show_download_button()

    def score(self) -> View:
        return self._append_notes(
            overview.render_score(self.content, self._progress.get_lesson_state(self.number))
        )

    def progress(self) -> None:
        """Show the learner's progress in each lesson of the course."""
        self._show_output(
            "course", self._append_notes(overview.render_course_overview(self._progress))
        )
        self._show_download_button()

    def start_over(self) -> None:
        """Show a button that erases this lesson's results, hints and predictions."""
        from sparknames.course.ui.start_over import StartOverPanel

        show_output(StartOverPanel(self.number, erase=lambda: self._record_event("started over")))

    def _show_download_button(self) -> None:
        """Use a separate output, because the score survives a restart and a widget does not."""
        if get_ipython_shell() and self._progress.is_enabled:
            from sparknames.course.progress.download_button import create_download_button

            show_output(create_download_button(self._progress))

    def _render_opening(self) -> View:
        lesson_state = self._progress.get_lesson_state(self.number)
        return self._append_notes(
            overview.render_opening(self.content, lesson_state),
            with_timestamp=lesson_state.has_attempts,
        )

    def _append_notes(self, view: View, *, with_timestamp: bool = True) -> View:
        """Append the progress store's notice, if any, and optionally a timestamp to `view`.

        After a page reload JupyterLab loses display ids, so `_update_output` cannot refresh `view`.
        """
        if self._progress.notice:
            view += render_paragraph(self._progress.notice, lead="Note.")
        if with_timestamp and self._progress.is_enabled:
            view += render_paragraph(
                f"These results are from {time.strftime('%Y-%m-%d %H:%M:%S %Z')}. "
                "If you have answered anything since then, run this cell again."
            )
        return view

    def _show_notice(self) -> None:
        if self._progress.notice:
            show_output(render_paragraph(self._progress.notice, lead="Note."))

    def _record_next_hint(self, key: str) -> int:
        """Record a hint event if an unseen hint remains, and return the number of hints to show."""
        shown_count, hints = (
            self._progress.get_lesson_state(self.number).hints[key],
            self.content.exercises[key].hints,
        )
        if shown_count < len(hints):
            self._record_event("hint", key)
        return min(shown_count + 1, len(hints))

    def _record_event(self, event: EventType, key: str = "", value: str = "") -> None:
        self._progress.add_event(self.number, event, key, value)
        self._update_output("opening", self._render_opening())
        self._update_output("score", self.score())
        if self.number == 0:  # Only lesson 00 shows the course overview.
            self._update_output(
                "course", self._append_notes(overview.render_course_overview(self._progress))
            )

    def _show_output(self, name: str, output: object) -> None:
        """Display `output` under a fixed display id, so that any later `Lesson` can update it."""
        if get_ipython_shell():
            display(output, display_id=f"lesson-{self.number}-{name}")
        else:
            print(output)

    def _update_output(self, name: str, output: View) -> None:
        if get_ipython_shell():
            update_display(output, display_id=f"lesson-{self.number}-{name}")


def start_lesson(number: int) -> tuple[SparkSession, Lesson]:
    """Start Spark for a lesson, and return it with the lesson's exercises."""
    lesson = Lesson(number)
    if shell := get_ipython_shell():
        load_ipython_extension(shell)
        enable_sql_cells(lesson.check)
    spark = memory.start_lesson_session(small_data=number not in _LARGE_DATA_LESSONS)
    lesson._record_event("opened")
    if shell:
        lesson._show_output("opening", lesson._render_opening())
        # Also shown at the top, so that learners can download before they finish the lesson.
        lesson._show_download_button()
    return spark, lesson
