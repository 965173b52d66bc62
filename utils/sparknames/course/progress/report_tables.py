"""Aggregate the progress of a cohort. Each table is a list of rows, with the header first."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from sparknames.course import lessons
from sparknames.course.grading import Prediction
from sparknames.course.lessons.answers import load_saved_outcome
from sparknames.course.progress.progress_file import ProgressFile
from sparknames.course.progress.released_feedback import is_released_feedback
from sparknames.course.progress.store import LessonState

TableRows = list[list[Any]]


def _get_stuck_exercises(state: LessonState) -> set[str]:
    return (state.attempted | state.hints.keys() | state.solutions_seen) - state.solved


class Cohort:
    def __init__(self, files: list[ProgressFile]) -> None:
        self.files = sorted(files, key=lambda file: (not file.name, file.name.casefold()))
        self.content = {number: lessons.load_content(number) for number in lessons.get_numbers()}
        self.states_by_lesson = {
            number: [LessonState.from_events(number, file.events) for file in self.files]
            for number in self.content
        }

    def count_unknown_events(self, file: ProgressFile) -> int:
        """Count the events in `file` with an unknown lesson, exercise, mistake or option."""
        known_events = {(lessons.QUICK_START_NUMBER, "", "")}
        for number, content in self.content.items():
            known_events |= {(number, key, "") for key in ["", *content.exercises]}
            known_events |= {
                (number, exercise.key, mistake.feedback)
                for exercise in content.exercises.values()
                for mistake in exercise.mistakes
            }
            questions = [*content.predictions.values(), *content.quiz.values()]
            known_events |= {
                (number, question.key, str(option))
                for question in questions
                for option in question.options
            }
        return sum(
            (number, key, value) not in known_events and not is_released_feedback(key, value)
            for number, _, key, value in file.events
        )

    def build_learner_table(self) -> TableRows:
        header = ["name", "now in", "stuck on", "solved in all", "saved (UTC)", "file"]
        rows: TableRows = [header + [f"solved in {number:02}" for number in self.content]]
        for learner_index, file in enumerate(self.files):
            states = {
                number: cohort_states[learner_index]
                for number, cohort_states in self.states_by_lesson.items()
            }
            current_lesson = next(
                (number for number, *_ in reversed(file.events) if number in states), 0
            )
            numbered_keys = enumerate(self.content[current_lesson].exercises, start=1)
            stuck_exercises = ", ".join(
                f"exercise {position}"
                for position, key in numbered_keys
                if key in _get_stuck_exercises(states[current_lesson])
            )
            solved_counts = [
                len(states[number].solved & content.exercises.keys())
                for number, content in self.content.items()
            ]
            rows.append(
                [
                    file.name or "(no name)",
                    lessons.get_title(current_lesson),
                    stuck_exercises,
                    sum(solved_counts),
                ]
            )
            rows[-1] += [f"{file.saved_at:%Y-%m-%d %H:%M}", file.path, *solved_counts]
        return rows

    def _iterate_exercises(self) -> Iterator[tuple[str, Any, list[LessonState]]]:
        for number, content in self.content.items():
            for position, exercise in enumerate(content.exercises.values(), start=1):
                yield (
                    f"Lesson {number:02}, exercise {position}: {exercise.title}",
                    exercise,
                    self.states_by_lesson[number],
                )

    def build_stuck_table(self) -> TableRows:
        rows: TableRows = []
        for title, exercise, states in self._iterate_exercises():
            key_sets = (
                (_get_stuck_exercises(state), state.solved, state.hints, state.solutions_seen)
                for state in states
            )
            counts = [
                sum(exercise.key in keys for keys in column)
                for column in zip(*key_sets, strict=True)
            ]
            if counts[0] or any(counts[2:]):
                rows.append([title, *counts])
        rows.sort(key=lambda row: (-row[1], -row[4], -row[3]))
        return [["exercise", "stuck", "solved", "took a hint", "saw the solution"], *rows]

    def build_mistake_table(self) -> TableRows:
        rows: TableRows = []
        for title, exercise, states in self._iterate_exercises():
            # A file's text is shown only if some release of the course wrote it.
            stored_texts = {text for state in states for _, text in state.mistakes}
            texts = [mistake.feedback for mistake in exercise.mistakes]
            texts += sorted(
                text for text in stored_texts if is_released_feedback(exercise.key, text)
            )
            for feedback in dict.fromkeys(texts):
                if count := sum((exercise.key, feedback) in state.mistakes for state in states):
                    rows.append([title, count, feedback])
        return [
            ["exercise", "learners", "what the check said"],
            *sorted(rows, key=lambda row: -row[1]),
        ]

    def iterate_votes(self) -> Iterator[tuple[str, Prediction, dict[str, int], set[str]]]:
        """Yield (title, question, first-choice counts, correct options) per answered question."""
        for number, content in self.content.items():
            for kind, questions in ("prediction", content.predictions), ("review", content.quiz):
                for position, (key, question) in enumerate(questions.items(), start=1):
                    choice_counts = Counter(
                        state.first_choices.get(key) for state in self.states_by_lesson[number]
                    )
                    counts = {
                        str(option): choice_counts[str(option)] for option in question.options
                    }
                    if any(counts.values()):
                        correct_options = load_saved_outcome(number, question).right
                        yield (
                            f"Lesson {number:02}, {kind} {position}",
                            question,
                            counts,
                            set(correct_options),
                        )
