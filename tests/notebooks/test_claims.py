"""Verify the statements in the lessons' text on more inputs than the lessons' own examples."""

import sys

import nbformat
import pytest
import regex
from pyspark.errors import PySparkException
from pyspark.sql import functions as F

from sparknames import FORMS, clean_name, loose_key, match_key, normalize, small_frame
from sparknames.course import lessons, load
from sparknames.course.matching import recipes, score
from sparknames.course.widgets.forms_widget import measure_text
from sparknames.course.widgets.key_builder import build_key_code
from sparknames.keys.unicode_data import ucd
from tests.support import ROOT
from tests.support.real_names import load_real_variants


def read_cell_sources(number, cell_type):
    (path,) = (ROOT / "notebooks").glob(f"{number:02}_*.ipynb")
    cells = nbformat.read(path, as_version=4).cells
    return [
        cell.source
        for cell in cells
        if cell.cell_type == cell_type and not cell.metadata.get("tags")
    ]


def read_markdown(number):
    return "\n".join(read_cell_sources(number, "markdown"))


def split_headings_at_key_points(number):
    """Return the lesson's section headings before "Key points", and the text from there on."""
    body, key_points = read_markdown(number).split("## Key points")
    return regex.findall(r"(?m)^## (.*)", body), key_points


def iter_code_points():
    return (
        chr(code_point)
        for code_point in range(sys.maxunicode + 1)
        if not 0xD800 <= code_point < 0xE000
    )


@pytest.fixture
def evaluate(spark):
    """A function that evaluates a column on `names`, using generated code as a real job does."""

    def evaluate_column(column, names):
        frame = small_frame(spark, list(enumerate(names)), "id int, name string").repartition(1)
        return [value for _, value in sorted(frame.select("id", column).collect())]

    return evaluate_column


@pytest.fixture
def run_lesson_cell(spark):
    """A function that executes the lesson cell containing `substring`, and returns its globals."""

    def run_cell(number, substring):
        (source,) = (
            candidate for candidate in read_cell_sources(number, "code") if substring in candidate
        )
        scope = {"spark": spark, "F": F, "normalize": normalize, "small_frame": small_frame}
        scope |= {"reveal": lambda df: df.collect(), "score": lambda key: None}
        exec(source, scope)
        return scope

    return run_cell


@pytest.mark.parametrize("number", range(4, 8))
def test_key_points_repeat_every_heading(number):
    headings, key_points = split_headings_at_key_points(number)
    expected_points = [f"- {heading.removeprefix('Optional: ')}." for heading in headings]
    assert expected_points
    assert [point for point in expected_points if point not in key_points] == []


@pytest.mark.parametrize("number", range(4, 8))
def test_optional_sections_follow_all_essential_sections(number):
    headings, _ = split_headings_at_key_points(number)
    optional_flags = [heading.startswith("Optional: ") for heading in headings]
    assert any(optional_flags)
    assert optional_flags == sorted(optional_flags)


def test_only_lesson_06_mentions_spark_4_4():
    release_pattern = regex.compile(r"(Spark|release) 4\.4")
    numbers = [
        number for number in lessons.get_numbers() if release_pattern.search(read_markdown(number))
    ]
    assert numbers == [6]


def test_01_shows_no_combining_mark():
    (path,) = (ROOT / "notebooks").glob("01_*.ipynb")
    assert not regex.search(r"U\+03[0-6]|\p{M}", path.read_text(encoding="utf-8"))


@pytest.mark.slow
def test_02_get_counts_from_0_and_element_at_from_1(evaluate):
    parts, names = F.split("name", " "), ["a b c", "a"]
    assert evaluate(F.get(parts, 1), names) == ["b", None]
    assert evaluate(F.element_at(parts, 1), names) == ["a", "a"]
    assert evaluate(F.element_at(parts, -1), names) == ["c", "a"]
    for out_of_range in (parts[1], F.element_at(parts, 2)):
        with pytest.raises(PySparkException, match="INVALID_ARRAY_INDEX"):
            evaluate(out_of_range, names)


@pytest.mark.slow
def test_03_java_21_splits_conjuncts_that_the_widgets_count_as_one_grapheme(spark, evaluate):
    java_version = spark.sql("SELECT reflect('java.lang.System', 'getProperty', 'java.version')")
    if not java_version.first()[0].startswith("21."):
        pytest.skip("the lesson speaks of Java 21")
    names = ["प्रिया सिंह", "लक्ष्मी", "শ্রী", "सुनीता"]
    assert evaluate(F.regexp_count("name", F.lit(r"\X")), names) == [6, 4, 2, 3]
    assert [measure_text(name).graphemes for name in names] == [5, 2, 1, 3]


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
def test_04_marks_are_sorted_by_combining_class(evaluate, form):
    marks = "\u0651\u064e\u0650\u0301\u0302\u0323\u05b8\u05bc"
    pairs = [first + second for first in marks for second in marks]
    by_class = ["".join(sorted(pair, key=ucd.combining)) for pair in pairs]
    actual = evaluate(normalize("name", F.lit(form)), ["\u062f" + pair for pair in pairs])
    assert actual == ["\u062f" + pair for pair in by_class]


def test_04_states_the_correct_singleton_counts():
    # A compatibility decomposition starts with a tag, so it has a space too.
    singletons = [cell for cell in iter_code_points() if len(ucd.decomposition(cell).split()) == 1]
    chinese = [char for char in singletons if ucd.name(char).startswith("CJK")]
    assert f"{len(singletons):,} singletons, and {len(chinese):,} of them" in read_markdown(4)


@pytest.mark.parametrize("number", lessons.get_numbers()[4:])
def test_cells_do_not_pass_the_form_as_a_plain_string_which_spark_4_4_rejects(number):
    string_form_pattern = regex.compile(r'(?<![.\w])normalize\(.*, "NFK?[CD]"\)')
    assert not [
        source for source in read_cell_sources(number, "code") if string_form_pattern.search(source)
    ]


@pytest.mark.parametrize("number", range(15))  # The closing challenge assumes the whole course.
def test_a_lesson_explains_coalesce_if_a_solution_needs_it(number):
    uses_coalesce = any(
        "coalesce" in exercise.solution
        for exercise in lessons.load_content(number).exercises.values()
    )
    assert "`coalesce`" in read_markdown(number) or not uses_coalesce


@pytest.mark.slow
def test_07_upper_differs_from_folding_in_the_dotless_i_and_a_few_capitals(evaluate):
    cased = [char for char in iter_code_points() if char.upper() != char.lower()]
    keys, folded_keys = (
        evaluate(F.upper("name"), texts) for texts in (cased, map(str.casefold, cased))
    )
    rows = list(zip(cased, keys, folded_keys, strict=True))
    missed = "".join(char for char, key, folded in rows if key != folded)
    assert missed == "\u0130\u03f4\u1e9e\u2126\u212a\u212b"
    assert [char for char, key, _ in rows if key.casefold() != char.casefold()] == ["\u0131"]


@pytest.mark.slow
def test_07_optimizer_simplifies_lower_of_upper_on_a_file_source(spark, tmp_path):
    in_memory = small_frame(spark, [["Strau\u00df"]], "name string")
    (tmp_path / "names.csv").write_text("Strau\u00df", encoding="utf-8")
    from_file = spark.read.csv(str(tmp_path / "names.csv"), "name string")
    actual = [df.select(F.lower(F.upper("name"))).first()[0] for df in (in_memory, from_file)]
    assert actual == ["strauss", "strau\u00df"]


def test_07_format_characters_differ_from_invisible_characters(evaluate):
    is_format = F.col("name").rlike(r"\p{Cf}")
    assert not any(evaluate(is_format, ["\x00", "\x7f", "\ufe0f", "\U000e0100", "\u3164"]))
    assert all(evaluate(is_format, ["\u200b", "\u00ad", "\ufeff", "\u0600", "\u06dd"]))


@pytest.mark.slow
def test_07_mojibake_repair_never_raises(run_lesson_cell, evaluate):
    repaired = run_lesson_cell(7, "repaired =")["repaired"]
    names = ["Jos\u00e9", "\u00c9mile", "\u0141ukasz", "김민준", "\U00020bb7田", "Ann\n", ""]
    assert evaluate(repaired, [name.encode().decode("latin-1") for name in names]) == names
    unchanged = [
        *names,
        None,
        "\u00c3\u2030mile",
        "Ren\u00c3",
        "Ren\u00c3\u00a9e\u2028",
        "\xed\xa0\x80",
    ]
    unchanged += [f"a{chr(code_point)}" for code_point in range(0x400)]
    assert evaluate(repaired, unchanged) == unchanged
    with pytest.raises(PySparkException, match="CHARSET"):
        evaluate(F.encode("name", "windows-1252"), ["a"])


@pytest.mark.parametrize("collation", ["UNICODE_RTRIM", "UTF8_LCASE_RTRIM", "tr_CI_RTRIM"])
def test_07_rtrim_collations_ignore_spaces_at_the_end_only(evaluate, collation):
    actual = evaluate(F.collate("name", collation) == "Ann", ["Ann ", "Ann   ", " Ann", "Ann\t"])
    assert actual == [True, True, False, False]


@pytest.mark.slow
def test_08_lesson_key_matches_turkish_capitals_and_match_key_does_not(run_lesson_cell, evaluate):
    tidy = run_lesson_cell(8, "def tidy(")["tidy"]
    names = ["Y\u0131ld\u0131z", "I\u015f\u0131k", "K\u0131ran"]
    capitals = [name.upper() for name in names]
    assert evaluate(tidy("name"), names) == evaluate(tidy("name"), capitals)
    assert not {*evaluate(match_key("name"), names)} & {*evaluate(match_key("name"), capitals)}


@pytest.mark.slow
def test_08_lower_trim_misses_about_five_times_as_many_pairs(lesson_spark):
    assert round(score(recipes()["lower(trim())"]).missed / score(match_key).missed) == 5


def format_recall_row(pairs):
    """Return each key's recall on the name columns `a` and `b`, as a row of lesson 08's table."""
    recalls = [F.count_if(key("a") == key("b")) / F.count("*") for key in (match_key, loose_key)]
    return "| {:.0%} | {:.0%} |".format(*pairs.filter("a != b").select(recalls).first())


@pytest.mark.slow
def test_08_key_builder_code_folds_sharp_s_on_a_non_local_table(evaluate):
    scope = {"F": F}
    exec(build_key_code(["case"]), scope)
    assert len({*evaluate(scope["key"], ["Strau\u00df", "STRAUSS"])}) == 1


@pytest.mark.slow
def test_08_states_the_recall_of_keys_on_synthetic_variants(lesson_spark):
    shop, club = load("capstone_shop"), load("capstone_club")
    pairs = shop.join(club, "person_id").select(shop.name.alias("a"), club.name.alias("b"))
    assert f"invented lists {format_recall_row(pairs)}" in read_markdown(8)


@pytest.mark.slow
def test_08_states_the_recall_of_keys_on_real_variants(spark):
    pairs = load_real_variants()
    actual = format_recall_row(small_frame(spark, pairs, "a string, b string"))
    assert f"{len(pairs):,} real variants of authors' names {actual}" in read_markdown(8)


@pytest.mark.slow
def test_10_clean_name_keeps_ideographs_that_nfc_replaces(evaluate):
    names = ["\ufa19", "\ufa10", "\ufa1a"]
    assert evaluate(normalize("name"), names) == ["\u795e", "\u585a", "\u7965"]
    assert evaluate(clean_name("name"), names) == names


@pytest.mark.slow
def test_11_states_the_recall_of_keys_on_real_variants(spark):
    pairs = load_real_variants()
    match_key_recall, loose_key_recall = (
        format_recall_row(small_frame(spark, pairs, "a string, b string")).strip("| ").split(" | ")
    )
    claim = (
        f"{len(pairs):,} such variants, `match_key` finds {match_key_recall} "
        f"and `loose_key` finds {loose_key_recall}."
    )
    assert claim in read_markdown(11)


def test_11_soundex_returns_its_input_if_it_starts_outside_a_to_z(evaluate):
    names = ["\u00c9mile", "\u0141ukasz", "Иван", "김민준", "ليلى", " Ann", "'t Hart", ""]
    assert evaluate(F.soundex("name"), names) == names
