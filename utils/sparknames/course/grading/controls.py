"""Widgets for an exercise's hints and solution, and for a prediction's options."""

from collections.abc import Callable
from typing import Any

import ipywidgets

from sparknames.course.grading.exercise import Exercise, Verdict
from sparknames.course.grading.prediction import Option, Prediction
from sparknames.course.ui.controls import RadioButtons, create_button
from sparknames.course.ui.markup import render_status
from sparknames.course.ui.panel import Output, Panel
from sparknames.course.ui.templating import render_html


class HelpButtons(Panel):
    """The Hint and Solution buttons. Their content is sent to the browser only on request."""

    def __init__(
        self,
        exercise: Exercise,
        shown_hint_count: int,
        request_hint: Callable[[], int],
        record_solution_view: Callable[[], None],
    ) -> None:
        self.exercise, self._record_solution_view = exercise, record_solution_view
        self.hint_button = create_button(
            "Hint", lambda: self._show_hints(request_hint()), "Show the next hint"
        )
        self.solution_button = create_button(
            "Solution", self._toggle_solution, "Show or hide a solution"
        )
        self.hints_output, self.solution_output = Output(), Output()
        super().__init__(
            "Run this cell for the Hint and Solution buttons.",
            [
                ipywidgets.HBox([self.hint_button, self.solution_button]),
                self.hints_output,
                self.solution_output,
            ],
        )
        if shown_hint_count:
            self._show_hints(shown_hint_count)

    def _show_hints(self, count: int) -> None:
        with self.hints_output.capture_errors():
            hints = [self.exercise.render_hint(index).html for index in range(count)]
            self.hints_output.show(render_html(t'<div role="status">{hints}</div>'))
            # Relabel the button, because disabling it would drop the keyboard focus.
            if count == len(self.exercise.hints):
                self.hint_button.description = "No more hints"

    def _toggle_solution(self) -> None:
        with self.solution_output.capture_errors():
            self.solution_output.show(
                "" if self.solution_output.value else self.exercise.render_solution().html
            )
            if self.solution_output.value:
                self._record_solution_view()


class PredictionPanel(Panel):
    """A prediction's options. Spark runs only after the learner submits one."""

    def __init__(self, prediction: Prediction, grade_option: Callable[[Option], Verdict]) -> None:
        self.prediction, self.grade_option = prediction, grade_option
        labels = [str(option) for option in prediction.options]
        self.option_buttons = RadioButtons(
            options=labels, value=None, description="Your prediction", submit="Ask Spark"
        )
        self.option_buttons.on_msg(self._submit)
        question, self.verdict_output = Output(prediction.render_question().html), Output()
        super().__init__(
            prediction.render_static(), [question, self.option_buttons, self.verdict_output]
        )

    def _submit(self, widget: object, message: dict[str, Any], buffers: object) -> None:
        if message["index"] is None:
            self.verdict_output.show(render_status("", "Choose an option first."))
            return
        self.verdict_output.show(render_status("", "Spark is running the code…"))
        with self.verdict_output.capture_errors():
            self.verdict_output.show(
                self.grade_option(self.prediction.options[message["index"]]).to_view().html
            )
            self.option_buttons.disabled = True
