"""The confirmation that `lesson.start_over()` shows, so that Run All erases nothing."""

from collections.abc import Callable

from sparknames.course.ui.controls import create_button
from sparknames.course.ui.display import render_paragraph
from sparknames.course.ui.markup import render_status
from sparknames.course.ui.panel import Output, Panel, set_visible


class StartOverPanel(Panel):
    def __init__(self, lesson_number: int, erase: Callable[[], None]) -> None:
        def confirm_erase() -> None:
            with message_output.capture_errors():
                erase()
                set_visible(self.confirm_button, False)
                message_output.show(
                    render_status("Erased.", "Run each prediction's cell to be asked again.")
                )

        explanation = render_paragraph(
            "The button erases this lesson's results, hints and predictions. Your code stays. "
            "To get the original notebook too, close this tab and run "
            f"`python run.py --fresh {lesson_number}` in a terminal."
        )
        message_output = Output(explanation.html)
        self.confirm_button = create_button("Erase my results", confirm_erase)
        static_text = "Run this cell for the button that erases this lesson's results."
        super().__init__(static_text, [message_output, self.confirm_button])
