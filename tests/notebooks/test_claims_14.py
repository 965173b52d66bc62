"""Verify lesson 14's statements about files and repairs on more inputs than its examples."""

import ast
import random
import sys

import nbformat
import pytest
from pyspark.errors import PySparkException
from pyspark.sql import functions as F

from sparknames import small_frame
from sparknames.course.grading import VerdictStatus
from sparknames.course.grading.snippets import dedent_snippet, evaluate_snippets
from sparknames.course.lessons.lesson14 import EXERCISES, REPAIR_SOURCE, REPAIR_SQL
from tests.support import ROOT
from tests.support.real_names import load_real_lists

UNDEFINED_BYTES = b"\x81\x8d\x8f\x90\x9d"


def decode_windows_1252(data):
    """Decode as Windows does: the five undefined bytes become controls, where Python raises."""
    return "".join(
        chr(byte) if byte in UNDEFINED_BYTES else bytes([byte]).decode("cp1252") for byte in data
    )


@pytest.fixture
def repair(small_data_spark):
    return evaluate_snippets(small_data_spark, REPAIR_SOURCE, "repair")


@pytest.fixture
def read_lines(small_data_spark, tmp_path):
    def write_and_read(data):
        (tmp_path / "lines.txt").write_bytes(b"".join(line + b"\n" for line in data))
        return small_data_spark.read.text(str(tmp_path / "lines.txt"))

    return write_and_read


def collect_values(df, column):
    return [row[0] for row in df.select(column).collect()]


def test_the_checks_use_the_repair_that_the_notebook_defines():
    cells = nbformat.read(ROOT / "notebooks" / "14_damaged_text.ipynb", as_version=4).cells
    sources = [cell.source for cell in cells if cell.cell_type == "code"]
    assert f"%%sql\n{dedent_snippet(REPAIR_SQL)}" in sources
    code = "\n".join(source for source in sources if not source.startswith("%%sql"))
    assert {*map(ast.dump, ast.parse(dedent_snippet(REPAIR_SOURCE)).body)} <= {
        *map(ast.dump, ast.parse(code).body)
    }


def test_python_and_sql_repair_agree_never_raise_and_change_only_mojibake(repair, read_lines):
    rng = random.Random(14)
    alphabet = [
        *"aZ ?\0é김\U00020bb7\ufffd\ufeff",
        *decode_windows_1252(range(0x80, 0x100)),
        *"ÃÅâ€" * 9,
    ]
    texts = ["".join(rng.choices(alphabet, k=rng.randrange(6))) for _ in range(3000)]
    not_utf8 = [bytes(rng.choices(range(0x70, 0x100), k=5)) for _ in range(1000)]
    df = read_lines([b"first", *(text.encode() for text in texts), *not_utf8])
    _, *results = collect_values(df, repair("value"))
    assert len(results) == 4000
    df.sparkSession.sql(REPAIR_SQL)
    assert collect_values(df, F.expr("repair(value)"))[1:] == results
    changed = [
        (text, repaired) for text, repaired in zip(texts, results, strict=False) if text != repaired
    ]
    assert len(changed) > 10
    assert all(decode_windows_1252(repaired.encode()) == text for text, repaired in changed)


def test_the_repair_keeps_real_names_and_restores_nearly_all_damaged_ones(repair, read_lines):
    names = {row["name"] for rows in load_real_lists() for row in rows}
    accented = sorted(name for name in names if not name.isascii())
    undamaged = [
        *names,
        *map(str.upper, accented),
        *(name.replace(" ", "\xa0") for name in accented),
    ]
    damaged = [decode_windows_1252(name.encode()) for name in accented]
    results = collect_values(
        read_lines(map(str.encode, undamaged + damaged)), F.array("value", repair("value"))
    )
    assert [pair for pair in results[: len(undamaged)] if pair[0] != pair[1]] == []
    outcomes = [*zip(accented, results[len(undamaged) :], strict=True)]
    assert all(after in (name, before) for name, (before, after) in outcomes)
    assert sum(after == name for name, (_, after) in outcomes) > 0.97 * len(accented)


def test_repair_keeps_look_alikes_and_restores_names_in_several_scripts(repair, read_lines):
    unchanged = ["MATÚŠ", "KRÍŽ", "JOSÉ\u2019S", "Tomáš\xa0Novák", "JOÃO", "È˜tefan"]
    restored = ["Łukasz", "Νίκος", "ليلى", "王芳", "김민준", "मीना", "Nguyễn", "Yıldız"]
    texts = [*unchanged, *(decode_windows_1252(name.encode()) for name in restored)]
    assert (
        collect_values(read_lines(map(str.encode, texts)), repair("value")) == unchanged + restored
    )


def test_translate_and_legacy_charsets_both_decode_all_of_windows_1252(small_data_spark, tmp_path):
    data = bytes(byte for byte in range(0x80, 0x100) if byte not in UNDEFINED_BYTES)
    (tmp_path / "old.csv").write_bytes(data)

    def read_csv(encoding):
        return small_data_spark.read.csv(
            str(tmp_path / "old.csv"), "name string", encoding=encoding
        )

    controls, letters = evaluate_snippets(small_data_spark, REPAIR_SOURCE, "controls, letters")
    translated = collect_values(read_csv("ISO-8859-1"), F.translate("name", controls, letters))
    assert (translated, len(letters)) == ([data.decode("cp1252")], 27)
    small_data_spark.conf.set("spark.sql.legacy.javaCharsets", "true")
    try:
        legacy_charset_df = read_csv("windows-1252")
        assert collect_values(legacy_charset_df, "name") == translated
    finally:
        small_data_spark.conf.unset("spark.sql.legacy.javaCharsets")
    with pytest.raises(PySparkException, match="CHARSET"):
        collect_values(legacy_charset_df, "name")


@pytest.mark.skipif(sys.platform == "win32", reason="df.write needs winutils.exe")
def test_csv_writer_adds_no_bom_and_reader_options_can_lose_values(small_data_spark, tmp_path):
    df = small_frame(small_data_spark, [("NA",), ("Lima\nRui",)], "name string")
    df.coalesce(1).write.csv(str(tmp_path / "copy"), escape='"')
    (part_file,) = (tmp_path / "copy").glob("*.csv")
    assert part_file.read_bytes().startswith(b"NA")
    reloaded = small_data_spark.read.csv(str(part_file), "name string", escape='"', nullValue="NA")
    assert collect_values(reloaded, "name") == [None, "Lima", 'Rui"']


def test_char_wraps_at_256_and_unbase64_can_raise(small_data_spark):
    numbers = small_data_spark.range(1000)
    assert collect_values(numbers, F.ascii(F.char("id"))) == [
        number % 256 for number in range(1000)
    ]
    with pytest.raises(PySparkException):
        collect_values(numbers, F.unbase64(F.lit("Maria")))


def test_file_exercise_requires_a_function_and_rejects_sql(small_data_spark):
    verdict = EXERCISES[0].grade_answer(small_data_spark, "SELECT * FROM file")
    assert (verdict.status, "def read_export(path)" in verdict.message) == (
        VerdictStatus.UNGRADABLE,
        True,
    )


def test_the_repair_misses_the_names_that_the_lesson_lists(small_data_spark, repair):
    names = ["\u0218tefan", "S\u01a1n", "Th\u01b0", "김", "Jose\u0301", "Zoe\u0308"]
    damaged = [decode_windows_1252(name.encode()) for name in names]
    assert (
        collect_values(small_frame(small_data_spark, zip(damaged), "name string"), repair("name"))
        == damaged
    )
