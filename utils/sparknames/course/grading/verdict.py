"""The verdict on an answer, and the exceptions that end grading early."""

from dataclasses import dataclass
from enum import Enum

from sparknames.course.ui.display import View, render_paragraph
from sparknames.course.ui.templating import render_html
from sparknames.errors import UserFacingError


class VerdictStatus(Enum):
    NOT_ATTEMPTED = "Not attempted"
    UNGRADABLE = "Not judged"
    INCORRECT = "Not yet"
    CORRECT = "Correct"
    WRONG_PREDICTION = "Not this time"


_BORDER_COLOURS = {
    VerdictStatus.NOT_ATTEMPTED: "#888",
    VerdictStatus.UNGRADABLE: "#888",
    VerdictStatus.CORRECT: "#3a5",
}


@dataclass(frozen=True)
class Mistake:
    """The `code` of a wrong answer, and `feedback` for every answer with the same result."""

    code: str
    feedback: str


@dataclass(frozen=True)
class Verdict:
    status: VerdictStatus
    message: str
    details: View = View()
    mistake: Mistake | None = None

    def to_view(self) -> View:
        body = render_paragraph(self.message, lead=f"{self.status.value}.") + self.details
        border_style = (
            f"border-left:4px solid {_BORDER_COLOURS.get(self.status, '#e80')};padding:.1em .8em"
        )
        return View(
            render_html(t'<div role="status" style="{border_style}">{body.html}</div>'), body.text
        )


class InvalidAnswerError(UserFacingError):
    """The answer ran, but its type, shape or plan is not what the task requires."""


class UngradableAnswerError(UserFacingError):
    """The answer cannot be graded. The message tells the learner how to make it gradable."""
