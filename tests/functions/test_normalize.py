from importlib.metadata import version

import pytest
from pyspark.sql import Window
from pyspark.sql import functions as F

from sparknames import FORMS, normalize, small_frame
from sparknames.backends.versions import parse_version
from sparknames.functions import get_route
from sparknames.keys.unicode_data import ucd
from tests.support.text_samples import generate_edge_case_texts

COMPOSED, DECOMPOSED = "Ren\u00e9e", "Rene\u0301e"
FUNCTIONS = ["normalize", "clean_name", "match_key", "loose_key"]


def read_conformance_lines(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    fields = (line.split(";")[:5] for line in lines if line and line[0] not in "#@")
    return [
        ["".join(chr(int(code, 16)) for code in field.split()) for field in row] for row in fields
    ]


@pytest.mark.slow
def test_unicode_conformance(conformance_file, unicode_17, evaluate_columns, build_call):
    lines = read_conformance_lines(conformance_file)
    assert len(lines) == 20_034
    # For each form, the index of the expected field for each of a line's five input fields.
    expected_fields = {
        "NFC": (1, 1, 1, 3, 3),
        "NFD": (2, 2, 2, 4, 4),
        "NFKC": (3,) * 5,
        "NFKD": (4,) * 5,
    }
    texts = [text for line in lines for text in line]
    actual = evaluate_columns(texts, *(build_call("normalize", "name", form) for form in FORMS))
    for form, form_results in zip(FORMS, actual, strict=True):
        assert form_results == [line[field] for line in lines for field in expected_fields[form]], (
            form
        )


def test_normalize_matches_python_database(unicode_17, evaluate_columns, build_call):
    texts = generate_edge_case_texts(3000, seed=1)
    actual = evaluate_columns(texts, *(build_call("normalize", "name", form) for form in FORMS))
    assert actual == [[ucd.normalize(form, text) for text in texts] for form in FORMS]


def test_null_and_empty_input_with_default_form(evaluate_columns, build_call):
    texts = [None, "", DECOMPOSED, "\ufb01"]
    assert evaluate_columns(texts, build_call("normalize", "name")) == [
        None,
        "",
        COMPOSED,
        "\ufb01",
    ]


def test_form_defaults_to_nfc_and_may_be_a_named_sql_argument(spark_4, evaluate_columns):
    columns = normalize("name", None), F.expr("normalize(name, form => 'nfd')")
    assert evaluate_columns([DECOMPOSED, COMPOSED], *columns) == [[COMPOSED] * 2, [DECOMPOSED] * 2]
    with pytest.raises(Exception, match="Only `form` can be passed"):
        evaluate_columns(["a"], F.expr("normalize(name, shape => 'nfd')"))


def test_form_is_case_insensitive(evaluate_columns, build_call):
    assert evaluate_columns(["\ufb01\u00e9"], build_call("normalize", "name", "nFkd")) == [
        "fie\u0301"
    ]


def test_form_per_row(session):
    text = "\ufb01\u00e9"
    rows = [(text, "NFC"), (text, "nfd"), (text, "NFKC"), (text, None), (None, "NFC")]
    normalized = small_frame(session, rows, "name string, form string").select(
        normalize("name", F.col("form")), F.expr("normalize(name, form)")
    )
    expected = [text, "\ufb01e\u0301", "fi\u00e9", None, None]
    assert [tuple(row) for row in normalized.collect()] == [(value, value) for value in expected]


@pytest.mark.parametrize("form", ["NFX", "", " NFC", "NFKCCasefold"])
def test_invalid_form_error_lists_valid_forms(session, evaluate_columns, form):
    with pytest.raises(ValueError, match="NFC, NFD, NFKC or NFKD"):
        normalize("name", form)
    for column in (normalize("name", F.lit(form)), F.expr(f"normalize(name, '{form}')")):
        with pytest.raises(Exception, match=f"NFC, NFD, NFKC or NFKD, not '{form}'"):
            evaluate_columns(["plain ASCII"], column)


@pytest.mark.parametrize("sql", ["normalize(name, 'NFC', 1)", "match_key(name, name)"])
def test_wrong_argument_count_raises(evaluate_columns, sql):
    with pytest.raises(Exception, match="takes 1 .*argument"):
        evaluate_columns(["a"], F.expr(sql))


def test_non_string_input_is_cast(session, build_call):
    values = session.sql("SELECT 17 AS a, true AS b, DATE'2027-01-02' AS c, NULL AS d")
    row = values.select(*(build_call("normalize", name) for name in "abcd")).first()
    assert tuple(row) == ("17", "true", "2027-01-02", None)


def test_floating_point_input_is_cast_by_spark(session):
    assert session.sql("SELECT 1e10 AS a").select(normalize("a")).first()[0] == "1.0E10"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_array_input_is_rejected(create_names_frame, build_call, name):
    with pytest.raises(Exception, match="(?i)string"):
        create_names_frame(["a b"]).select(F.split("name", " ").alias("words")).select(
            build_call(name, "words")
        ).collect()


@pytest.mark.parametrize("collation", ["UTF8_LCASE", "UNICODE_CI_AI", "UNICODE_CS_AI"])
def test_collated_input_returns_uncollated_string(
    spark_4, create_names_frame, build_call, collation
):
    names = create_names_frame([COMPOSED, DECOMPOSED, "RENEE"]).select(
        F.collate("name", collation).alias("n")
    )
    actual = names.select(
        build_call("normalize", "n").alias("a"), build_call("match_key", "n").alias("b")
    )
    assert actual.dtypes == [("a", "string"), ("b", "string")]
    assert sorted(map(tuple, actual.distinct().collect())) == [
        ("RENEE", "renee"),
        (COMPOSED, "ren\u00e9e"),
    ]


@pytest.mark.parametrize("name", ["normalize", "clean_name"])
def test_invalid_utf8_becomes_replacement_characters(request, session, build_call, name):
    invalid_utf8 = session.sql(
        "SELECT CAST(b AS STRING) AS name FROM VALUES (X'52656EE96565CC81'), (X'52E9') AS t(b)"
    )
    result = invalid_utf8.select(build_call(name, "name").cast("binary"))
    uses_pandas_udf = get_route(session, name) == "python" and parse_version(session.version) < (
        4,
        1,
    )
    # pandas 2 decodes the batch before the UDF receives it. pandas 3 keeps the Arrow bytes.
    if (
        uses_pandas_udf
        and parse_version(version("pandas")) < (3,)
        and request.node.callspec.params["build_call"] == "sql"
    ):
        with pytest.raises(Exception, match="Arrow"):
            result.collect()
    else:
        assert [row[0].decode() for row in result.collect()] == ["Ren\ufffde\u00e9", "R\ufffd"]


@pytest.mark.slow
@pytest.mark.parametrize("name", FUNCTIONS)
def test_function_works_in_joins_groups_sorts_windows_and_filters(
    create_names_frame, build_call, name
):
    names = create_names_frame([COMPOSED, "Zo\u00eb", DECOMPOSED, None])
    key = build_call(name, "name")
    others = create_names_frame([DECOMPOSED, None]).toDF("other_id", "other")
    joined = names.join(others, key == build_call(name, "other"))
    assert sorted(row.id for row in joined.collect()) == [0, 2]
    assert sorted(row[1] for row in names.groupBy(key).count().collect()) == [1, 1, 2]
    assert [row.id for row in names.orderBy(key, F.desc("id")).collect()] == [3, 2, 0, 1]
    sizes = names.select("id", F.count("*").over(Window.partitionBy(key))).collect()
    assert sorted(map(tuple, sizes)) == [(0, 2), (1, 1), (2, 2), (3, 1)]
    assert names.agg(F.count_distinct(key)).first()[0] == 2
    assert names.where(key.isNull()).count() == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", FUNCTIONS)
def test_function_works_in_every_sql_clause(session, create_names_frame, name):
    create_names_frame([COMPOSED, "Zo\u00eb", DECOMPOSED]).createOrReplaceTempView("clauses")

    def run_query(text):
        return [row[-1] for row in session.sql(text.replace("F(", f"{name}(")).collect()]

    grouped = "SELECT F(name), count(*) FROM clauses GROUP BY F(name) ORDER BY F(name)"
    assert run_query(grouped) == [2, 1]
    assert run_query("SELECT id FROM clauses ORDER BY F(name) DESC, id") == [1, 0, 2]
    assert run_query("SELECT count(*) FROM clauses a JOIN clauses b ON F(a.name) = F(b.name)") == [
        5
    ]
    assert run_query("SELECT count(DISTINCT F(name)) FROM clauses") == [2]
    assert run_query("SELECT count(*) OVER (PARTITION BY F(name)) FROM clauses ORDER BY id") == [
        2,
        1,
        2,
    ]
    fields = "(SELECT struct(name) AS s FROM clauses)"
    by_field = f"SELECT F(s.name), count(*) FROM {fields} GROUP BY F(s.name)"
    assert run_query(f"{by_field} ORDER BY F(s.name)") == [2, 1]
    assert sorted(run_query(f"{by_field} HAVING F(s.name) > ''")) == [1, 2]
    assert run_query("SELECT length(F(max(name))) FROM clauses") == [3]


def test_columns_are_named_like_a_built_in(create_names_frame):
    from sparknames import clean_name, match_key

    selected = create_names_frame(["a"]).select(
        normalize("name", "nfd"), match_key(clean_name("name"))
    )
    assert selected.columns == ["normalize(name, NFD)", "match_key(clean_name(name))"]


def test_route_depends_on_session_type_and_version(request, session):
    is_classic_spark_4 = "classic" in request.node.name and not session.version.startswith("3.")
    assert get_route(session, "normalize") == ("jvm" if is_classic_spark_4 else "python")
