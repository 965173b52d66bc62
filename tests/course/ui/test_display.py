import random
import re
from html import unescape

import pandas as pd
import pytest
from pyspark.sql import functions as F

from sparknames import small_frame
from sparknames.course import reveal
from sparknames.course.ui.display import (
    render_html_table,
    render_paragraph,
    render_text_table,
    render_visible_html,
    render_visible_text,
)
from sparknames.errors import UserFacingError
from sparknames.keys.characters import CONTROL, IGNORABLE, WHITE_SPACE
from sparknames.keys.unicode_data import ucd

UNLABELLED_NAMES = [
    "Sanne van der Berg",
    "Jos\u00e9 Garc\u00eda",
    "Nguy\u1ec5n Th\u1ecb Lan",
    "प्रिया सिंह",
    "\u091c\u093c\u094b\u092f\u093e",
    "สมชาย ใจดี",
    "น้ำฝน",
    "مُحَمَّد علي",
    "שָׂרָה",
    "김민준",
    "ヤマダ ハナコ",
    "ﾔﾏﾀﾞ",
]
ALPHABET = (
    " \t\u00a0\u200d\u202eae\u00e9\u0301\u0323\u0307\u212b\u00c5\u1100\u1161\uac00\u304b\u3099"
    '\u304c\u091c\u093c\u095b\u094d\u0627\u0653\u0622\u0651\u064e\u2423\u27e8\u27e9<&$\\"\ud800'
)


def generate_random_strings(count):
    generator = random.Random(1)
    return {"".join(generator.choices(ALPHABET, k=generator.randint(1, 5))) for _ in range(count)}


@pytest.mark.parametrize("name", UNLABELLED_NAMES)
def test_name_without_invisible_characters_has_no_labels(name):
    assert render_visible_text(name) == name


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (" a b  c ", "␣a b␣␣c␣"),
        ("a \tb", "a␣⟨TAB⟩b"),
        ("a\u00a0 b", "a⟨NBSP⟩␣b"),
        ("e\u0301 b", "e⟨U+0301⟩ b"),
        ("\u304b\u3099", "\u304b⟨U+3099⟩"),
        ("\u1100\u1161", "⟨U+1100⟩⟨U+1161⟩"),
        ("\u212b", "⟨\u212b U+212B⟩"),
        ("\u093f", "⟨U+093F⟩"),
        ("\ud800", "⟨U+D800⟩"),
        (None, "⟨NULL⟩"),
        ("NULL", "NULL"),
        ("", "⟨empty⟩"),
        (["a, b", "", None], '["a, b", "", ⟨NULL⟩]'),
        (True, "true"),
        (0, "0"),
        (b"\xc3\xa9", "[C3 A9]"),
    ],
)
def test_visible_text_labels_each_kind_of_value(value, expected):
    assert render_visible_text(value) == expected


def test_output_contains_no_invisible_characters():
    invisible_chars = set(WHITE_SPACE | CONTROL | IGNORABLE) - {" "}
    assert not invisible_chars & set(render_visible_text("a".join(sorted(invisible_chars))))


def test_distinct_strings_render_distinctly():
    """Canonically equivalent strings render identically, so the outputs must differ after NFC."""
    strings = generate_random_strings(3000)
    strings |= {ucd.normalize(form, text) for text in strings for form in ("NFC", "NFD")}
    rendered_strings = {ucd.normalize("NFC", render_visible_text(text)) for text in strings}
    assert len(rendered_strings) == len(strings)


def test_html_text_content_equals_plain_text():
    for text in generate_random_strings(1000):
        assert unescape(re.sub("<[^>]*>", "", render_visible_html(text))) == render_visible_text(
            text
        )


def test_html_and_mathjax_delimiters_are_escaped():
    text = r"<img src=x> $1 and $2 \(x\)"
    for html in (
        render_html_table([text], [[text], [[text]]], caption=text),
        render_paragraph(text, text).html,
    ):
        assert "<img" not in html
        assert not re.search(r"\$[^<]|\\\(", html)


def test_right_to_left_text_is_isolated():
    assert render_visible_html("علي") == "<bdi>علي</bdi>"
    assert render_text_table(["a", "b"], [["علي", 1]]).endswith("\u200eعلي\u200e | 1")


def test_reveal_reports_truncation(spark, capsys):
    names = small_frame(spark, [("a ",), (None,), ("c",)], "name string")
    reveal(names, 2)
    assert capsys.readouterr().out == "name\n------\na␣\n⟨NULL⟩\nThe first 2 of 3 rows.\n"
    reveal(names, 3)
    assert "first" not in capsys.readouterr().out
    reveal(names.limit(0))
    assert "No rows." in capsys.readouterr().out


def test_reveal_labels_a_pandas_dataframe_like_a_spark_dataframe(spark, capsys):
    rows = [(1, "Ann\u00a0Lee ", True), (2, None, False), (3, "", True)]
    pandas_frame = pd.DataFrame(rows, columns=["id", "name", "is_member"])
    spark_frame = small_frame(spark, rows, "id int, name string, is_member boolean")
    for row_count, limit in [(3, 20), (3, 2), (0, 20)]:
        reveal(spark_frame.limit(row_count), limit)
        expected = capsys.readouterr().out
        reveal(pandas_frame.head(row_count), limit)
        assert capsys.readouterr().out == expected


def test_reveal_shows_the_index_of_a_pandas_series_unless_it_is_row_numbers(capsys):
    names = pd.Series(["a ", "a ", "b"], name="name")
    reveal(names[names == "b"])
    assert capsys.readouterr().out == "name\n----\nb\n"
    reveal(names.value_counts())
    assert capsys.readouterr().out == "name | count\n---- | -----\na␣   | 2\nb    | 1\n"


def test_reveal_names_each_code_point_of_a_string(capsys):
    reveal("e\u0301\t")
    lines = capsys.readouterr().out.splitlines()
    assert re.fullmatch(r"2 +\| ⟨U\+0301⟩ +\| U\+0301 +\| Mn +\| COMBINING ACUTE ACCENT", lines[-2])
    assert lines[-1].endswith("CHARACTER TABULATION")


def test_reveal_rejects_invalid_arguments(spark):
    with pytest.raises(UserFacingError, match="select"):
        reveal(F.col("name"))
    with pytest.raises(UserFacingError, match="not list"):
        reveal(["a"])
    with pytest.raises(UserFacingError, match="number of rows"):
        reveal("a", "b")
