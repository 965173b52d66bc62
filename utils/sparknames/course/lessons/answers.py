"""Saved prediction outcomes, for the reading copy and the report, which do not start Spark.

tools/answer_key.py writes them to answers.json.
"""

import json
from dataclasses import asdict
from pathlib import Path

from pyspark.sql import SparkSession

from sparknames.course import lessons
from sparknames.course.grading.prediction import Prediction, PredictionOutcome
from sparknames.errors import UserFacingError

ANSWERS_PATH = Path(__file__).with_name("answers.json")
# Keyed by two-digit lesson number, then by prediction key.
OutcomesByLesson = dict[str, dict[str, PredictionOutcome]]


def compute_outcomes(spark: SparkSession) -> OutcomesByLesson:
    outcomes = {}
    for number in lessons.get_numbers():
        content = lessons.load_content(number)
        questions = {**content.predictions, **content.quiz}
        outcomes[f"{number:02}"] = {
            key: question.compute_outcome(spark) for key, question in questions.items()
        }
    return outcomes


def to_json(outcomes: OutcomesByLesson) -> str:
    return json.dumps({"version": 1, "lessons": outcomes}, default=asdict, indent=1) + "\n"


def load_saved_outcome(lesson: int, prediction: Prediction) -> PredictionOutcome:
    outcome_fields = (
        json.loads(ANSWERS_PATH.read_bytes())["lessons"].get(f"{lesson:02}", {}).get(prediction.key)
    )
    if outcome_fields is None or not any(
        str(option) in outcome_fields["right"] for option in prediction.options
    ):
        raise UserFacingError(
            f"“{prediction.key}” has no saved answer among its options. "
            "Run: python tools/answer_key.py"
        )
    return PredictionOutcome(**outcome_fields)
