"""Render the learner's progress, for one lesson and for the whole course."""

from sparknames.course import lessons
from sparknames.course.grading import VerdictStatus
from sparknames.course.progress.routes import render_routes
from sparknames.course.progress.store import LessonEvent, LessonState, Progress
from sparknames.course.ui.display import View, render_paragraph, render_table

_CLOSING_EVENTS = ("finished", "started over")


def _format_counts(content: lessons.LessonContent, lesson_state: LessonState) -> tuple[str, str]:
    """Return the counts of solved exercises and of predictions made, each formatted as "2 of 5"."""
    solved = lesson_state.solved & content.exercises.keys()
    predicted = lesson_state.first_choices.keys() & content.predictions.keys()
    return (
        f"{len(solved)} of {len(content.exercises)}",
        f"{len(predicted)} of {len(content.predictions)}",
    )


def _is_complete(number: int, events: list[LessonEvent]) -> bool:
    """Return whether the lesson was run to its end, with all but optional exercises solved."""
    lesson_state = LessonState.from_events(number, events)
    return lesson_state.finished and all(
        exercise.is_optional or key in lesson_state.solved
        for key, exercise in lessons.load_content(number).exercises.items()
    )


def _count_quiz_answers(content: lessons.LessonContent, lesson_state: LessonState) -> int:
    return len(lesson_state.first_choices.keys() & content.quiz.keys())


def get_resume_lesson(progress: Progress) -> int:
    """Return the number of the first incomplete lesson among these candidates.

    1. The lesson of the last event, which may be the quick start.
    2. The lessons that were interrupted, most recent first.
    3. The lessons after that of the last event, and then all lessons.
    """
    lesson_numbers, events = lessons.get_numbers(), progress.read_events()
    quick_start = lessons.QUICK_START_NUMBER
    if (
        events
        and events[-1][:2] == (quick_start, "opened")
        and not LessonState.from_events(quick_start, events).finished
    ):
        return quick_start
    last_lesson = [number for number, *_ in events[-1:] if number in lesson_numbers]
    latest_actions: dict[int, str] = {}
    for number, event, *_ in reversed(events):
        if event != "opened" and number in lesson_numbers:
            latest_actions.setdefault(number, event)
    interrupted = [
        number for number, event in latest_actions.items() if event not in _CLOSING_EVENTS
    ]
    candidates = [
        *last_lesson,
        *interrupted,
        *(lesson_numbers[last_lesson[0] :] if last_lesson else []),
        *lesson_numbers,
    ]
    return next(
        (number for number in candidates if not _is_complete(number, events)), lesson_numbers[-1]
    )


def render_opening(content: lessons.LessonContent, lesson_state: LessonState) -> View:
    """Render the first cell's output. It is saved, so a returning learner also sees it."""
    if not lesson_state.has_attempts:
        return render_paragraph("Your progress is saved as you go.", lead="Spark is ready.")
    solved, predicted = _format_counts(content, lesson_state)
    next_exercise_messages = (
        f"Next is exercise {number}: {exercise.title}."
        for number, (key, exercise) in enumerate(content.exercises.items(), start=1)
        if key not in lesson_state.solved
    )
    summary = f"Exercises solved: {solved}. Predictions made: {predicted}."
    return render_paragraph(
        f"{summary} {next(next_exercise_messages, '')}".strip(), lead="So far."
    ) + render_paragraph(
        "To go on after a break, click the cell where you stopped, and choose "
        "Run > Run All Above Selected Cell."
    )


def render_score(content: lessons.LessonContent, lesson_state: LessonState) -> View:
    def get_status(key: str) -> VerdictStatus:
        if key in lesson_state.solved:
            return VerdictStatus.CORRECT
        return (
            VerdictStatus.INCORRECT
            if key in lesson_state.attempted
            else VerdictStatus.NOT_ATTEMPTED
        )

    solved, predicted = _format_counts(content, lesson_state)
    correct_count = len(lesson_state.correct_predictions & content.predictions.keys())
    summary = (
        f"Exercises solved: {solved}. Predictions made: {predicted}, "
        f"with {correct_count} right at the first try."
    )
    if content.quiz:
        correct_keys = lesson_state.correct_predictions & content.quiz.keys()
        answer_count = _count_quiz_answers(content, lesson_state)
        summary += f" Review quiz: {answer_count} of {len(content.quiz)} answered"
        summary += f", {len(correct_keys)} right." if answer_count else "."
    rows = [
        (f"{number}. {exercise.title}", get_status(key).value)
        for number, (key, exercise) in enumerate(content.exercises.items(), start=1)
    ]
    return render_paragraph(summary, lead="Your score.") + render_table(
        ["exercise", "result"], rows
    )


def render_course_overview(progress: Progress) -> View:
    resume_lesson, events = get_resume_lesson(progress), progress.read_events()
    rows = []
    for number in lessons.get_numbers():
        content, lesson_state = (
            lessons.load_content(number),
            LessonState.from_events(number, events),
        )
        if not _is_complete(number, events):
            status_label = "go on here" if number == resume_lesson else "to do"
        elif (answer_count := _count_quiz_answers(content, lesson_state)) < len(content.quiz):
            status_label = f"quiz: {answer_count} of {len(content.quiz)} answered"
        else:
            status_label = "done"
        rows.append(
            (lessons.get_title(number), *_format_counts(content, lesson_state), status_label)
        )
    lesson_table = render_table(["lesson", "exercises solved", "predictions made", "state"], rows)
    return render_routes(events) + lesson_table
