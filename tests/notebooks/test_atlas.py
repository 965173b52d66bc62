"""The atlas lists every string function, has valid links, and states its pitfalls correctly."""

import ast
import inspect
import re
from functools import cache

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import functions as F

from sparknames import small_frame
from sparknames.cli.workspace import ATLAS_PATH
from sparknames.course import lessons
from tests.support import ROOT


def get_string_functions():
    """Return PySpark's string functions, which only a comment in `__all__` identifies."""
    section = re.search(r"(?s)# String Functions\n(.*?)# \w+ Functions", inspect.getsource(F))[1]
    return set(re.findall(r'(?m)^\s*"(\w+)",', section))


def read_cells(path, cell_type):
    return [cell for cell in nbformat.read(ROOT / path, 4).cells if cell.cell_type == cell_type]


@cache
def find_calls(path):
    """Return the functions that a notebook calls, such as `F.trim`.

    Exercise cells are excluded, because their starter code may never run.
    """
    executed_cells = [
        cell for cell in read_cells(path, "code") if "exercise" not in cell.metadata.get("tags", [])
    ]
    # IPython magics are not valid Python until they are transformed.
    sources = (TransformerManager().transform_cell(cell.source) for cell in executed_cells)
    nodes = (node for source in sources for node in ast.walk(ast.parse(source)))
    return {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}


FUNCTIONS = get_string_functions()
PROSE = "\n\n".join(cell.source for cell in read_cells(ATLAS_PATH, "markdown"))
ENTRIES = dict(re.findall(r"(?m)^### (\w+)\n\n(.*)", PROSE))


def test_the_atlas_calls_every_string_function_of_the_installed_pyspark():
    assert {"ascii", "trim", "validate_utf8"} <= FUNCTIONS <= set(F.__all__)
    assert {f"F.{name}" for name in FUNCTIONS} - find_calls(ATLAS_PATH) == set()


def test_each_function_has_an_index_link_and_an_entry_with_a_pitfall():
    assert re.findall(r"\[(\w+)\]\(#\1\)", PROSE) == list(ENTRIES)
    assert set(ENTRIES) == FUNCTIONS
    assert f"All {len(FUNCTIONS)} string functions" in PROSE
    for name, entry in ENTRIES.items():
        alias = re.fullmatch(r"Another name for `(\w+)`\.", entry)
        assert "**Trap:**" in ENTRIES[alias[1] if alias else name]


def test_the_lessons_call_at_least_45_string_functions():
    called = set().union(
        *(find_calls(lessons.get_notebook_path(number)) for number in lessons.get_numbers())
    )
    assert len({name for name in FUNCTIONS if f"F.{name}" in called}) >= 45


def test_each_linked_lesson_uses_the_function():
    links = re.findall(r"(?m)^### (\w+)\n\n.*\[Lesson (\d+)\]\((.*)\)", PROSE)
    assert len(links) >= 45
    for name, number, target in links:
        lesson_path = lessons.get_notebook_path(int(number))
        assert target == lesson_path.name
        receiver_pattern = ".+" if "method of Column" in ENTRIES[name] else "F"
        assert any(
            re.fullmatch(rf"{receiver_pattern}\.{name}", call) for call in find_calls(lesson_path)
        ), name


def test_relative_links_resolve():
    for target in re.findall(r"\]\((?!https:|#)([^)]+)", PROSE):
        assert (ROOT / ATLAS_PATH).with_name(target).is_file(), target


def test_documented_pitfalls_return_the_stated_values(small_data_spark):
    lit = F.lit
    claims = [
        (F.trim(lit("xyaxy"), lit("yx")), "a"),
        (F.rtrim(lit("a \n")), "a \n"),
        (F.octet_length(lit("\U00020bb7")), 4),
        (F.split(lit("a.b"), "."), ["", "", "", ""]),
        (F.split(lit("a.b"), r"\."), ["a", "b"]),
        (F.find_in_set(lit("a,b"), lit("a,b")), 0),
        (F.regexp_substr(lit("abc"), lit("x*")), None),
        (F.regexp_replace(lit("ab"), "(a)", r"\$$1"), "$ab"),
        (F.replace(lit("a.b."), lit(".")), "ab"),
        (F.levenshtein(lit("abc"), lit("xyz"), 1), -1),
        (F.jaro_winkler_similarity(lit("abc"), lit("ABC")), 0),
        (F.jaro_winkler_similarity(lit(""), lit("")), 1),
        (F.soundex(lit("\u00c9mile")), "\u00c9mile"),
        (F.char(lit(255)), "\u00ff"),
        (F.char(lit(256 + 65)), "A"),
        (F.is_valid_utf8(lit("Ren\u00c3\u00a9e \ufffd")), True),
        (F.base64(lit("a" * 57)).contains("\n"), False),
        (F.base64(lit("a" * 58)).contains("\n"), True),
        (F.unbase64(lit("Wm/D!qw==")).cast("string"), "Zo\u00eb"),
        (F.from_base32(lit("LJX4!HKY=")).cast("string"), "Zo\u00eb"),
        (F.to_binary(lit("Ada")), b"\x0a\xda"),
        (F.format_number(lit(2.5), 0), "2"),
        (F.round(lit(2.5)), 3),
    ]
    rows = (
        small_frame(small_data_spark, [(1,)], "id int")
        .select(*(column for column, _ in claims))
        .collect()
    )
    assert list(rows[0]) == [expected for _, expected in claims]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ('F.substr("name", 2)', "NOT_"),
        ('F.left("name", 2)', "NOT_"),
        ('F.right("name", 2)', "NOT_"),
        ('F.contains("name", "a")', "UNRESOLVED_COLUMN"),
        ('F.position("a", "name")', "UNRESOLVED_COLUMN"),
        ('F.regexp_substr("name", "a")', "UNRESOLVED_COLUMN"),
        ('F.printf("Dear %s", "name")', "UNRESOLVED_COLUMN"),
        ('F.split_part("name", F.lit(" "), F.lit(0))', "INVALID_INDEX_OF_ZERO"),
        ('F.regexp_extract_all("name", F.lit("."))', "REGEX_GROUP_INDEX"),
        ('F.elt(F.lit(2), "name")', "INVALID_ARRAY_INDEX"),
        ('F.encode("name", "ISO-8859-1")', "MALFORMED_CHARACTER_CODING"),
        ('F.encode("name", "windows-1252")', "CHARSET"),
        ('F.decode(F.unhex(F.lit("EB")), "UTF-8")', "MALFORMED_CHARACTER_CODING"),
        ('F.validate_utf8(F.unhex(F.lit("EB")).cast("string"))', "INVALID_UTF8_STRING"),
        ('F.to_binary("name")', "CONVERSION_INVALID_INPUT"),
        ('F.to_number("name", F.lit("99"))', "MISMATCH_INPUT"),
    ],
)
def test_documented_pitfalls_raise_the_stated_errors(small_data_spark, code, message):
    with pytest.raises((PySparkException, Py4JJavaError), match=message):
        small_frame(small_data_spark, [("王鹏",)], "name string").select(eval(code)).collect()
