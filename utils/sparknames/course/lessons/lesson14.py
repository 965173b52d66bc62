"""Exercises and predictions of lesson 14, "Damaged text"."""

import csv
import io
import re
from typing import Any
from urllib.parse import quote

from pyspark.sql import SparkSession

from sparknames.course.grading import (
    ERROR,
    ColumnExercise,
    ExerciseTable,
    FileExercise,
    Mistake,
    Option,
    Prediction,
)
from sparknames.course.grading.results import AnswerResult


def _serialize_spreadsheet_csv(table: ExerciseTable) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows([table.column_names, *table.rows])
    return text.getvalue().encode("utf-8-sig")


def _serialize_mixed_encodings(table: ExerciseTable) -> bytes:
    return b"".join(f"{name or ''}\n".encode(encoding) for name, encoding in table.rows)


def _is_encodable_line(name: str, encoding: str) -> bool:
    return name.encode(encoding, "ignore").decode(encoding) == name and not {*name} & {*"\r\n"}


def _to_mojibake(text: str) -> str:
    """Decode the UTF-8 bytes of `text` as windows-1252, with undefined bytes as C1 controls."""
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in text.encode())


def _from_mojibake(text: str) -> str:
    """Invert `_to_mojibake`, or return `text` if that function cannot have produced it."""
    try:
        return bytes((char.encode("cp1252", "ignore") or [ord(char)])[0] for char in text).decode()
    except ValueError:
        return text


def _is_restorable(name: str) -> bool:
    """Return whether `name` has at most two layers of mojibake that `repair` detects."""
    for _ in range(2):
        name = _from_mojibake(name) if re.search(_MOJIBAKE_PATTERN, name) else name
    return _from_mojibake(name) == name and not re.search("[ÂÃÐ]|â€", name)


_MOJIBAKE_PATTERN = r"[ÂÃÄÅ]|â€|á[º»]|[^\x00-\x7f]{4}"
_EXPORT_ROWS = [
    ("02134", 'Robert "Bob" Hale'),
    ("00501", "Ana Lima\nc/o Rui Lima"),
    ("10115", "NA"),
    ("10117", "NULL"),
    ("01067", "Lee; Kim, and Park"),
    ("04109", " Zoë Adler "),
    ("03187", "김민준"),
    ("20095", None),
]
_MIXED_ENCODING_ROWS = [
    ("Ann Lee", "utf-8"),
    ("José Peña", "utf-8"),
    ("Олег Šmid", "utf-8"),
    ("Zoe\u0308 Adler", "utf-8"),
    ("Renée Roy", "cp1252"),
    ("Šárka Žáková", "cp1252"),
    ("Luc Lebœuf", "cp1252"),
    ("O\u2019Neil, Aoife", "cp1252"),
    (" Bo Ek ", "cp1252"),
    ("", "utf-8"),
    (None, "utf-8"),
]

# The next three constants duplicate notebook cells. A test checks that they stay equal.
_TRANSLATION_TABLES_SOURCE = """
    gap = bytes(n for n in range(0x80, 0xA0) if n not in (0x81, 0x8D, 0x8F, 0x90, 0x9D))
    controls, letters = gap.decode("ISO-8859-1"), gap.decode("windows-1252")
"""
REPAIR_SOURCE = (
    _TRANSLATION_TABLES_SOURCE
    + r"""
    def reread(text):
        narrow = F.translate(text, letters, controls)
        fits = ~narrow.rlike(r"[^\x00-\xff]")
        return F.when(fits, F.try_validate_utf8(F.encode(narrow, "ISO-8859-1")))

    def repair(text):
        signs = F.regexp_like(text, F.lit(r"[ÂÃÄÅ]|â€|á[º»]|\P{ASCII}{4}"))
        return F.coalesce(F.when(signs, reread(text)), text)
"""
)
REPAIR_SQL = r"""
    CREATE OR REPLACE TEMPORARY FUNCTION repair(text STRING) RETURNS STRING
    RETURN coalesce(
      CASE WHEN text RLIKE r'[ÂÃÄÅ]|â€|á[º»]|\P{ASCII}{4}' THEN
        try_validate_utf8(encode(
          regexp_substr(
            translate(
              text,
              '€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ',
              decode(X'8082838485868788898A8B8C8E9192939495969798999A9B9C9E9F', 'ISO-8859-1')),
            r'^[\x00-\xff]*\z'),
          'ISO-8859-1'))
      END,
      text)
"""


class _RepairExercise(ColumnExercise):
    """A column exercise whose SQL answer may call the lesson's SQL function `repair`."""

    def run_answer(self, spark: SparkSession, answer: Any) -> AnswerResult:
        # The function is temporary, so it is missing in a session that has not run its cell.
        if isinstance(answer, str) and not spark.catalog.functionExists("repair"):
            spark.sql(REPAIR_SQL)
        return super().run_answer(spark, answer)


def _build_read_export_source(options: str) -> str:
    return f"def read_export(path):\n    return spark.read.csv(path, {options})"


def _build_read_mixed_source(legacy_expression: str, name: str) -> str:
    return f"""
        def read_mixed(path):
            as_old = {legacy_expression}
            name = {name}
            return spark.read.text(path).select(name.alias("name"))
    """


_DECODE_ISO_SOURCE = 'F.decode("value", "ISO-8859-1")'
_DECODE_WINDOWS_SOURCE = f"F.translate({_DECODE_ISO_SOURCE}, controls, letters)"
_UTF8_OR_LEGACY_SOURCE = 'F.coalesce(F.try_validate_utf8("value"), as_old)'

EXERCISES = [
    FileExercise(
        key="read_export",
        title="read a CSV file from a spreadsheet",
        task="""
            Write a Python function that reads the CSV file at `path`, and returns a DataFrame in
            which no value is changed. The file is in UTF-8, and its header has the column names
            `postcode` and `name`. A German spreadsheet wrote the file, so the values are separated
            by semicolons. The option `sep` sets the separator. This exercise has no SQL version.
        """,
        starter="""
            def read_export(path):
                return ...
        """,
        serialize_table=_serialize_spreadsheet_csv,
        # CSV parsers disagree on a carriage return, and on a value that looks like two rows.
        precondition=lambda postcode, name: "\r" not in name and not {";", "\n"} <= {*name},
        tables={
            "file": ExerciseTable("postcode string, name string", [*_EXPORT_ROWS, ("80331", "")])
        },
        expected=ExerciseTable("postcode, name", [*_EXPORT_ROWS, ("80331", None)]),
        hints=[
            'Start with `spark.read.csv(path, header=True, sep=";")`, and run the check '
            "to see which values are wrong.",
            "You need two more options: one for doubled quotation marks, and one for line "
            "breaks inside a value.",
        ],
        solution=_build_read_export_source("""header=True, sep=";", escape='"', multiLine=True"""),
        explanation=(
            "The four options describe how the file was written. Without `inferSchema`, "
            "every column is a string, so the postcodes keep their leading zeros."
        ),
        mistakes=[
            Mistake(
                _build_read_export_source("""sep=";", escape='"', multiLine=True"""),
                "Spark generated its own column names. Which option takes the column names "
                "from the first line?",
            ),
            Mistake(
                _build_read_export_source("""header=True, escape='"', multiLine=True"""),
                "Spark read each line as one column. Which option sets the character that "
                "separates the values?",
            ),
            Mistake(
                _build_read_export_source('header=True, sep=";", multiLine=True'),
                "The quotation marks around Bob are wrong. A spreadsheet doubles a quotation "
                "mark inside a value. Which option tells Spark to expect that?",
            ),
            Mistake(
                _build_read_export_source("""header=True, sep=";", escape='"'"""),
                "Spark split Ana's row into two rows. Which option allows a line break inside "
                "a value?",
            ),
            Mistake(
                _build_read_export_source(
                    """header=True, sep=";", escape='"', multiLine=True, inferSchema=True"""
                ),
                "The postcodes became numbers and lost their leading zeros. Which option must "
                "you remove?",
            ),
        ],
    ),
    FileExercise(
        key="read_mixed",
        title="read a file that has two encodings",
        task="""
            Two programs added names to the same text file. The file has one name on each line, and
            no header. Write a Python function that reads the file at `path`, and returns a
            DataFrame with the column `name` and one row for each line. Read a line as UTF-8 if it
            is valid UTF-8, and otherwise as windows-1252. You can use the variables `controls` and
            `letters` from above. This exercise has no SQL version.
        """,
        starter="""
            def read_mixed(path):
                # spark.read.text(path) has one column, `value`.
                return ...
        """,
        setup_code=_TRANSLATION_TABLES_SOURCE,
        serialize_table=_serialize_mixed_encodings,
        precondition=_is_encodable_line,
        tables={"file": ExerciseTable("name string, encoding string", _MIXED_ENCODING_ROWS)},
        expected=ExerciseTable("name", [(name or "",) for name, _ in _MIXED_ENCODING_ROWS]),
        hints=[
            '`F.decode("value", "ISO-8859-1")` accepts any bytes. Apply `F.translate` to '
            "its result to get the characters of windows-1252.",
            "`F.try_validate_utf8` returns NULL for a line that is not valid UTF-8. "
            "`F.coalesce(a, b)` returns `b` where `a` is NULL.",
        ],
        solution=_build_read_mixed_source(_DECODE_WINDOWS_SOURCE, _UTF8_OR_LEGACY_SOURCE),
        explanation=(
            "`spark.read.text` keeps the original bytes, so the solution can choose the "
            "encoding for each line."
        ),
        mistakes=[
            Mistake(
                _build_read_mixed_source(_DECODE_ISO_SOURCE, _UTF8_OR_LEGACY_SOURCE),
                "Renée is correct, but Šárka is not, because ISO-8859-1 and windows-1252 "
                "differ in the bytes 80 to 9F. Which function replaces those characters?",
            ),
            Mistake(
                _build_read_mixed_source(_DECODE_WINDOWS_SOURCE, "as_old"),
                "The windows-1252 lines are correct, but the UTF-8 lines became mojibake. "
                "Which function tests whether a line is valid UTF-8?",
            ),
            Mistake(
                _build_read_mixed_source(_DECODE_WINDOWS_SOURCE, 'F.try_validate_utf8("value")'),
                "The lines that are not valid UTF-8 became NULL. How can you use the "
                "windows-1252 text for those lines?",
            ),
            Mistake(
                _build_read_mixed_source(_DECODE_WINDOWS_SOURCE, 'F.make_valid_utf8("value")'),
                "Your answer replaced some letters with U+FFFD. In which encoding must you "
                "decode the lines that are not valid UTF-8?",
            ),
        ],
    ),
    _RepairExercise(
        key="restored",
        title="repair a name that was damaged twice",
        task="""
            If two programs read a name in the wrong encoding, the name is damaged twice: `José`
            becomes `JosÃ©`, and then `JosÃƒÂ©`. Return the original spelling of `name`. The name
            can be damaged once, damaged twice or not damaged. You can use the function `repair`
            from above.
        """,
        setup_code=REPAIR_SOURCE,
        encoders={"name": [str, _to_mojibake, lambda name: _to_mojibake(_to_mojibake(name))]},
        precondition=_is_restorable,
        variant_limit=600,
        cases=[
            ("JosÃ©", "José"),
            ("JosÃƒÂ©", "José"),
            ("OÃ¢â‚¬â„¢Neil", "O\u2019Neil"),
            ("Олег".encode().decode("cp1252"), "Олег"),
            ("José", "José"),
            ("MATÚŠ", "MATÚŠ"),
            ("김민준", "김민준"),
            ("", ""),
            (None, None),
        ],
        hints=[
            "`repair` changes `JosÃƒÂ©` to `JosÃ©`, and it returns `José` unchanged.",
            "You can pass the result of `repair` to `repair` again.",
        ],
        solution='repair(repair(F.col("name")))',
        sql_solution=r"repair(repair(name))",
        explanation=(
            "Each call of `repair` reverses one wrong decoding. If the name has no "
            "mojibake left, the call returns it unchanged."
        ),
        mistakes=[
            Mistake(
                'repair("name")',
                "A name that was damaged twice is still damaged once in your result. How many "
                "times must you apply the repair?",
            ),
            Mistake(
                'reread(reread("name"))',
                "Your answer returns NULL for names that need fewer than two repairs. Which "
                "function returns such names unchanged?",
            ),
            Mistake(
                'F.coalesce(reread(reread("name")), reread("name"), "name")',
                "Your answer changed MATÚŠ, which was correct. Which function first searches "
                "for a typical mojibake sequence?",
            ),
        ],
    ),
    ColumnExercise(
        key="address",
        title="decode an e-mail address",
        task=r"""
            Decode the percent escapes in `email` once. Keep each `+`, because it is a part of the
            address. The percent escape for `+` is `%2B`.

            If an address cannot be decoded, return it unchanged. An address cannot be decoded in
            two cases:

            - `try_url_decode` returns NULL, because a `%` does not start a valid escape.
            - The decoded text contains U+FFFD, because the bytes are not valid UTF-8. Write this
              character as `"\ufffd"`, in Python and in SQL.
        """,
        schema="email string",
        encoders={"email": [str, str, lambda email: quote(email, safe="+")]},
        # Some versions of Java accept a sign, or the digits of other scripts, in an escape.
        precondition=lambda email: not re.search(r"%-0|%.?[^\x00-\x7f]", email),
        cases=[
            ("ana%40example.com", "ana@example.com"),
            ("zo%C3%AB%40example.com", "zoë@example.com"),
            ("li+shop%40example.org", "li+shop@example.org"),
            ("li%2Bshop@example.org", "li+shop@example.org"),
            ("100%+bo@example.org", "100%+bo@example.org"),
            ("50%25off@example.org", "50%off@example.org"),
            ("ren%E9@example.com", "ren%E9@example.com"),
            ("50%deal@example.org", "50%deal@example.org"),
            ("оля%40example.com", "оля@example.com"),
            ("", ""),
            (None, None),
        ],
        hints=[
            "Use `replace` to change each `+` to `%2B` before you decode.",
            'If `decoded` is the decoded text, `~decoded.contains("\\ufffd")` is true only '
            "where decoding succeeded. In SQL, write `NOT contains(decoded, '\\ufffd')`. "
            "For all other rows, return `email`.",
        ],
        solution=r"""
            decoded = F.try_url_decode(F.replace("email", F.lit("+"), F.lit("%2B")))
            address = F.when(~decoded.contains("\ufffd"), decoded).otherwise(F.col("email"))
        """,
        sql_solution=r"""
            CASE
              WHEN NOT contains(try_url_decode(replace(email, '+', '%2B')), '\ufffd')
              THEN try_url_decode(replace(email, '+', '%2B'))
              ELSE email
            END
        """,
        explanation=(
            "Decoding changes each `%2B` back to `+`. If the decoded text is NULL or "
            "contains U+FFFD, the condition is not true, so the solution returns the "
            "original address."
        ),
        mistakes=[
            Mistake(
                'F.coalesce(F.try_url_decode(F.replace("email", F.lit("+"), F.lit("%2B"))), "email")',  # noqa: E501
                "An escape that is not UTF-8, such as `%E9`, became U+FFFD. How can you test "
                "the decoded text for that character?",
            ),
            Mistake(
                'F.coalesce(F.try_url_decode("email"), "email")',
                "Your answer changes a `+` to a space. What must you replace each `+` with "
                "before you decode?",
            ),
            Mistake(
                'F.try_url_decode("email")',
                "Your answer changes a `+` to a space, and returns NULL for some addresses. "
                "Fix the `+` first: what must you replace it with before you decode?",
            ),
            Mistake(
                'F.try_url_decode(F.replace("email", F.lit("+"), F.lit("%2B")))',
                "Your answer returns NULL for an address in which a `%` does not start an "
                "escape. What does the task ask for in that case?",
            ),
            Mistake(
                """
                protected = F.replace("email", F.lit("+"), F.lit("%2B"))
                address = F.coalesce(F.try_url_decode(protected), protected)
                """,
                "An address that cannot be decoded now contains `%2B` instead of `+`. Are you "
                "returning the original `email` in that case?",
            ),
        ],
    ),
    _RepairExercise(
        key="state",
        title="classify the damage in each name",
        task=r"""
            Return one of three labels for each `name`. Use the first rule that applies:

            - `"lost"` if the name contains `?` or U+FFFD, before or after `repair`.
            - `"repairable"` if `repair` changes the name.
            - `"unchanged"` for every other name, and for NULL.

            In a pattern, write `?` as `[?]`, and write U+FFFD as `\ufffd`.
        """,
        setup_code=REPAIR_SOURCE,
        encoders={"name": [str, str, _to_mojibake]},
        variant_limit=900,
        cases=[
            ("Pe\ufffda", "lost"),
            ("?ukasz", "lost"),
            ("Peï¿½a Ã‰mile", "lost"),
            ("RenÃ©e ?ak", "lost"),
            ("RenÃ©e", "repairable"),
            ("Ã‰mile", "repairable"),
            ("AnnÂ\u00a0Lee", "repairable"),
            ("Renée", "unchanged"),
            ("MATÚŠ", "unchanged"),
            ("김민준", "unchanged"),
            ("", "unchanged"),
            (None, "unchanged"),
        ],
        hints=[
            "Complete `F.when(____, ____).when(____, ____).otherwise(____)`. In SQL, use "
            "one `CASE` with two `WHEN` branches and an `ELSE`.",
            "`repair` never removes a `?` or a U+FFFD, so you need to search only the "
            "result of `repair`.",
        ],
        solution=r"""
            fixed = repair(F.col("name"))
            lost = fixed.rlike(r"[?\ufffd]")
            changed = fixed != F.col("name")
            state = F.when(lost, "lost").when(changed, "repairable").otherwise("unchanged")
        """,
        sql_solution=r"""
            CASE
              WHEN repair(name) RLIKE r'[?\ufffd]' THEN 'lost'
              WHEN repair(name) != name THEN 'repairable'
              ELSE 'unchanged'
            END
        """,
        explanation=(
            "The first condition that is true selects the label. For NULL, neither "
            'condition is true, so the label is "unchanged".'
        ),
        mistakes=[
            Mistake(
                r"""
                lost, changed = F.col("name").rlike(r"[?\ufffd]"), repair("name") != F.col("name")
                state = F.when(lost, "lost").when(changed, "repairable").otherwise("unchanged")
                """,
                "Your answer misses a U+FFFD that appears only after the repair: `ï¿½` is the "
                "mojibake of U+FFFD. Do you search the name before or after `repair`?",
            ),
            Mistake(
                r"""
                lost, changed = repair("name").rlike(r"[?\ufffd]"), repair("name") != F.col("name")
                state = F.when(changed, "repairable").when(lost, "lost").otherwise("unchanged")
                """,
                "A name can have both mojibake and a lost letter, and your answer labels it "
                '"repairable". Which condition must you test first?',
            ),
            Mistake(
                r"""
                lost, changed = repair("name").contains("\ufffd"), repair("name") != F.col("name")
                state = F.when(lost, "lost").when(changed, "repairable").otherwise("unchanged")
                """,
                "Your answer finds U+FFFD. Which other character also shows that a letter was "
                "lost?",
            ),
        ],
    ),
]

PREDICTIONS = [
    Prediction(
        key="valid",
        question="The CSV reader returned this name. What does `is_valid_utf8` return for it?",
        code=r'F.is_valid_utf8(F.lit("Pe\N{REPLACEMENT CHARACTER}a"))',
        options=[
            Option(
                False,
                "The byte in the file was invalid, but the CSV reader has already replaced it "
                "with a valid character.",
            ),
            Option(
                True, "U+FFFD is an ordinary Unicode character, and its own bytes are valid UTF-8."
            ),
            Option(
                ERROR,
                "`is_valid_utf8` raises no error for any text. The function that raises an "
                "error is `validate_utf8`.",
            ),
        ],
    ),
    Prediction(
        key="matus",
        question=(
            "MATÚŠ is a Slovak name in capital letters, and it is not damaged. What does "
            "`reread` return?"
        ),
        setup_code=REPAIR_SOURCE,
        code='reread(F.lit("MATÚŠ"))',
        options=[
            Option(
                None,
                "`reread` returns NULL for most correct names with accents. But the "
                "windows-1252 bytes of this name are valid UTF-8.",
            ),
            Option(
                "MATÚŠ", "`reread` returns a name unchanged only if all its characters are ASCII."
            ),
            Option(
                "MAT\u068a",
                "In windows-1252, Ú and Š are the bytes DA and 8A. By chance, these two bytes "
                "are an Arabic letter in UTF-8.",
            ),
        ],
    ),
    Prediction(
        key="char",
        question="The letter Ł is code point 321. What does `char` return for 321?",
        code="F.char(F.lit(321))",
        options=[
            Option(
                "Ł",
                "Python's `chr` returns this. Spark's `char` returns only the code points "
                "from 0 to 255.",
            ),
            Option(
                "A",
                "`char` uses the remainder after division by 256. For 321 the remainder is "
                "65, which is the code point of A.",
            ),
            Option(
                None,
                "`char` does not return NULL for a number above 255. It returns a wrong character.",
            ),
            Option(ERROR, "`char` accepts any integer, and raises no error."),
        ],
    ),
]
