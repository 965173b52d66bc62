"""Test the key builder widget without a browser."""

import pytest
from pyspark.sql import functions as F

from sparknames import normalize
from sparknames.course import memory
from sparknames.course.matching import KEY_STEPS, score
from sparknames.course.widgets.key_builder import key_builder, key_builder_table
from sparknames.errors import UserFacingError
from tests.support.widgets import ParsedPanel, find_control

pytestmark = pytest.mark.usefixtures("lesson_spark")
LOSSLESS_STEPS = [name for name, step in KEY_STEPS.items() if not step.lossy]


def toggle_step(panel, step):
    checkbox = find_control(panel, KEY_STEPS[step].label)
    checkbox.value = not checkbox.value
    return ParsedPanel(panel)


@pytest.mark.parametrize("step", KEY_STEPS)
@pytest.mark.slow
def test_each_step_changes_the_score_and_snippet_reproduces_it(spark, step):
    panel = key_builder(*LOSSLESS_STEPS)
    before, after = ParsedPanel(panel), toggle_step(panel, step)
    namespace = {"F": F, "normalize": normalize}
    exec(after.code[0], namespace)
    result = score(namespace["key"])
    expected_counts = f"Missed matches: {result.missed:,} ", f"Wrong merges: {result.wrong:,} "
    assert all(count_text in after.text for count_text in expected_counts)
    assert not all(count_text in before.text for count_text in expected_counts)
    assert f"{KEY_STEPS[step].label}, {'off' if step in LOSSLESS_STEPS else 'on'}:" in after.text


def test_lossless_steps_have_no_false_positives(spark):
    assert "Wrong merges: 0 " in ParsedPanel(key_builder(*LOSSLESS_STEPS)).text


@pytest.mark.slow
def test_table_result_is_independent_of_argument_order(spark):
    forward_table, reversed_table = (
        key_builder_table(*steps).text for steps in (LOSSLESS_STEPS, LOSSLESS_STEPS[::-1])
    )
    assert forward_table.split("|")[-2:] == reversed_table.split("|")[-2:]


def test_null_key_is_reported_as_cause_of_missed_match(spark):
    assert "the key erased the name" in ParsedPanel(key_builder("ascii", "null")).text


def test_unknown_step_error_lists_valid_steps():
    with pytest.raises(UserFacingError, match="invisibles, punctuation"):
        key_builder("nfc")


def test_error_is_displayed_until_next_change(spark, monkeypatch):
    def raise_memory_error():
        raise UserFacingError("Spark is short of memory.")

    panel = key_builder("ascii")
    with monkeypatch.context() as patch:
        patch.setattr(memory, "lesson_spark", raise_memory_error)
        rendered = toggle_step(panel, "sort")
    assert rendered.alert and "short of memory" in rendered.text
    assert not toggle_step(panel, "sort").alert
