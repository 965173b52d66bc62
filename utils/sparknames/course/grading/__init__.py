"""The classes that define exercises and predictions. See `lessons.lesson01` for an example."""

from sparknames.course.grading.column_exercise import ColumnExercise
from sparknames.course.grading.edge_case_rows import ExerciseTable
from sparknames.course.grading.edge_cases import WHITE_SPACE_KINDS
from sparknames.course.grading.exercise import Exercise
from sparknames.course.grading.file_exercise import FileExercise
from sparknames.course.grading.prediction import ERROR, Option, Prediction
from sparknames.course.grading.question import QuizQuestion
from sparknames.course.grading.table_exercise import TableExercise
from sparknames.course.grading.verdict import Mistake, Verdict, VerdictStatus

__all__ = [
    "ERROR",
    "WHITE_SPACE_KINDS",
    "ColumnExercise",
    "Exercise",
    "ExerciseTable",
    "FileExercise",
    "Mistake",
    "Option",
    "Prediction",
    "QuizQuestion",
    "TableExercise",
    "Verdict",
    "VerdictStatus",
]
