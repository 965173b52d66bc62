"""Each lesson's exercises and predictions.

A module `lessonNN.py` defines the lists `EXERCISES` and `PREDICTIONS`, in the notebook's order.
"""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from sparknames.course.grading import Exercise, Prediction, QuizQuestion
from sparknames.course.lessons.quizzes import QUIZZES
from sparknames.errors import UserFacingError

QUICK_START_NUMBER = -1  # Identifies the quick start in progress events. It is not a lesson.

# Each lesson's file name and title, in order of number.
_LESSONS = [
    ("start_here", "Start here"),
    ("case_and_spaces", "Case and spaces"),
    ("slice_and_search", "Slice and search"),
    ("how_long_is_a_name", "How long is a name?"),
    ("canonical_equivalence", "Canonical equivalence"),
    ("four_forms", "Four forms side by side"),
    ("normalize_everywhere", "normalize everywhere"),
    ("beyond_normalization", "What normalization does not do"),
    ("one_customer_one_key", "One customer, one key"),
    ("fast_and_reproducible", "Fast and reproducible"),
    ("your_own_data", "Your own data"),
    ("near_matches", "Near matches"),
    ("build_and_take_apart", "Build and take apart"),
    ("sort_hash_and_mask", "Sort, hash and mask"),
    ("damaged_text", "Damaged text"),
    ("the_broken_join", "The broken join"),
]


@dataclass(frozen=True)
class LessonContent:
    exercises: dict[str, Exercise]
    predictions: dict[str, Prediction]
    quiz: dict[str, QuizQuestion]  # Empty unless the lesson ends a part.


def get_numbers() -> list[int]:
    return list(range(len(_LESSONS)))


def _get_name_and_title(number: int) -> tuple[str, str]:
    if number not in get_numbers():
        raise UserFacingError(
            f"There is no lesson {number!r}. The lessons are 0 to {get_numbers()[-1]}."
        )
    return _LESSONS[number]


def get_notebook_path(number: int) -> Path:
    """Return the notebook's path, relative to the course directory."""
    if number == QUICK_START_NUMBER:
        return Path("notebooks", "quick_start.ipynb")
    return Path("notebooks", f"{number:02}_{_get_name_and_title(number)[0]}.ipynb")


def get_title(number: int) -> str:
    return f"{number:02} · {_get_name_and_title(number)[1]}"


def load_content(number: int) -> LessonContent:
    _get_name_and_title(number)
    module = import_module(f"{__name__}.lesson{number:02}")
    return LessonContent(
        {exercise.key: exercise for exercise in module.EXERCISES},
        {prediction.key: prediction for prediction in module.PREDICTIONS},
        {question.key: question for question in QUIZZES.get(number, ())},
    )
