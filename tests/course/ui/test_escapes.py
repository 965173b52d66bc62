import ast

import pytest

from sparknames.course.ui.escapes import (
    MAX_CODE_POINTS,
    InvalidInputError,
    escape_input,
    parse_input,
    to_python_literal,
)
from tests.support.text_samples import generate_random_texts
from tests.support.widgets import INJECTION_TEXTS


@pytest.mark.parametrize(
    ("input_text", "expected"),
    [
        (r"e\u0301", "e\u0301"),
        (r"\xe9\t\n\r\\", "\u00e9\t\n\r\\"),
        (r"\U0001F600", "\U0001f600"),
        (r"\ud83d\ude00", "\U0001f600"),
        (r"\N{en dash}\N{LATIN SMALL LIGATURE FI}", "\u2013\ufb01"),
        (r"\\u0301", "\\u0301"),
        ("\ufeffa", "\ufeffa"),
        (r"\u0061" * MAX_CODE_POINTS, "a" * MAX_CODE_POINTS),
    ],
)
def test_escape_sequences_are_decoded(input_text, expected):
    assert parse_input(input_text) == expected


@pytest.mark.parametrize(
    ("input_text", "expected_error"),
    [
        (r"\u03", "not a whole escape"),
        ("a\\", "not a whole escape"),
        (r"C:\Users", "not a whole escape"),
        ("\\\ud800", "not a whole escape"),
        (r"\N{NO SUCH THING}", "no character named NO SUCH THING"),
        (r"\U00110000", r"past U\+10FFFF"),
        (r"\ud800", r"U\+D800 is a lone surrogate"),
        ("a\udc00", r"U\+DC00 is a lone surrogate"),
        ("a" * (MAX_CODE_POINTS + 1), "201 code points, and the limit here is 200"),
        (r"\u" * 500_000, "the limit here is 200"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_invalid_input_raises_specific_error(input_text, expected_error):
    with pytest.raises(InvalidInputError, match=expected_error) as error_info:
        parse_input(input_text)
    # The message must not contain the surrogate, which Jupyter cannot serialize.
    str(error_info.value).encode()


def test_text_round_trips_through_input_escapes_and_python_literal():
    for text in INJECTION_TEXTS + generate_random_texts(500):
        assert parse_input(escape_input(text)) == text
        assert parse_input(text, escapes=False) == text
        assert ast.literal_eval(to_python_literal(text)) == text
        assert to_python_literal(text).isascii()
