"""Write docs/answer-key.md from the lessons' definitions: `python tools/answer_key.py`.

Each prediction is run on Spark to find its answer, which is also saved in lessons/answers.json.
"""

import json
import re
from pathlib import Path

from pyspark.sql import SparkSession

from sparknames.course import lessons, memory
from sparknames.course.grading import Exercise, Prediction
from sparknames.course.grading.prediction import PredictionOutcome
from sparknames.course.grading.snippets import dedent_snippet
from sparknames.course.lessons import answers

ROOT = Path(__file__).resolve().parents[1]
ANSWER_KEY_PATH = ROOT / "docs" / "answer-key.md"
_HEADER = """# Answer key

The solution of every exercise, the mistakes that its check recognises, and the answer to every
prediction and quiz. An answer passes if it behaves like the solution, on the exercise's cases and
on cases that are generated from them and from a shared set of awkward values.
`python tools/answer_key.py` writes this page from the lessons' definitions, so edit those."""


def _escape_markdown(text: str) -> str:
    """Escape the Markdown syntax in `text`, except inside backticks."""
    parts = text.split("`")
    parts[::2] = [re.sub(r"[\\*_<\[$]", r"\\\g<0>", part) for part in parts[::2]]
    return "`".join(parts)


def _format_code_block(source: str) -> str:
    return f"```python\n{source}\n```"


def _format_exercise(exercise: Exercise, number: int) -> list[str]:
    blocks = [
        f"### Exercise {number}: {exercise.title}",
        dedent_snippet(exercise.task),
        _format_code_block(exercise.to_statements(exercise.solution)),
        *(
            [f"```sql\n{dedent_snippet(exercise.sql_solution)}\n```"]
            if exercise.sql_solution
            else []
        ),
        _escape_markdown(exercise.explanation),
    ]
    if exercise.mistakes:
        blocks.append("<details><summary>Known mistakes, and what the check asks</summary>")
        for mistake in exercise.mistakes:
            blocks += [
                _format_code_block(exercise.to_statements(mistake.code)),
                _escape_markdown(mistake.feedback),
            ]
        blocks.append("</details>")
    return blocks


def _format_prediction(prediction: Prediction, title: str, outcome: PredictionOutcome) -> list[str]:
    (answer,) = (option for option in prediction.options if str(option) in outcome.right)
    return [
        f"### {title}",
        _escape_markdown(prediction.question),
        _format_code_block(dedent_snippet(prediction.code)),
        f"**Answer:** {_escape_markdown(str(answer))}. {_escape_markdown(answer.explanation)}",
    ]


def format_answer_key(outcomes: answers.OutcomesByLesson) -> str:
    blocks = [_HEADER]
    for path in sorted((ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb")):
        first_cell_source = json.loads(path.read_bytes())["cells"][0]["source"]
        blocks.append("#" + "".join(first_cell_source).splitlines()[0])
        content, lesson_outcomes = lessons.load_content(int(path.name[:2])), outcomes[path.name[:2]]
        for number, exercise in enumerate(content.exercises.values(), start=1):
            blocks += _format_exercise(exercise, number)
        for number, prediction in enumerate(content.predictions.values(), start=1):
            blocks += _format_prediction(
                prediction, f"Prediction {number}", lesson_outcomes[prediction.key]
            )
        for number, question in enumerate(content.quiz.values(), start=1):
            blocks += _format_prediction(
                question, f"Review question {number}", lesson_outcomes[question.key]
            )
    return "\n\n".join(blocks) + "\n"


def generate_files(spark: SparkSession) -> dict[Path, str]:
    """Run every question once, and return the content of each output file by path."""
    outcomes = answers.compute_outcomes(spark)
    return {
        ANSWER_KEY_PATH: format_answer_key(outcomes),
        answers.ANSWERS_PATH: answers.to_json(outcomes),
    }


if __name__ == "__main__":
    for file, text in generate_files(memory.start_lesson_session(small_data=True)).items():
        file.write_text(text, encoding="utf-8", newline="\n")
