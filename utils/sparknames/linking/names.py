"""Parse a name's match key into tokens, titles and a generational suffix."""

import re
from functools import lru_cache

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from sparknames.backends.columns import split_codegen_method
from sparknames.functions import tokenize_key

MAX_NAME_LENGTH = 120  # The number of a name's blocks is quadratic in the number of its tokens.

# Words that are also common names, such as Lord, Dame and Don, are not listed.
_MALE_TITLES = "mr|herr|sir|monsieur"
_FEMALE_TITLES = "mrs|ms|miss|frau|mme|mlle|madame|sra|srta"
_OTHER_TITLES = "mx|dr|dra|prof|professor|rev|revd|phd|ph d|esq|dds|dipl ing|(?<=.)md"
# Tokens have katakana in place of hiragana.
_HONORIFICS = r"(?<=[\p{IsHan}\p{IsHangul} ])(?:サン|サマ|様|殿|先生|女士|小姐|님|씨)$"
_SUFFIXES = "jr|jnr|sr|snr|ii|iii|iv"
# A particle occurs together with its family name, so it must not add a weight of its own.
_INNER_PARTICLES = " (?:van|von|de|den|der|del|da|das|do|dos|di|du|la|le|ten|ter|al|el|bin)(?= )"


def _match_tokens(alternatives: str) -> str:
    return f"(?<![^ ])(?:{alternatives})(?![^ ])"


_TITLES = f"mr and mrs|{_MALE_TITLES}|{_FEMALE_TITLES}|{_OTHER_TITLES}"
_AFFIX = _match_tokens(f"{_TITLES}|{_SUFFIXES}") + f"|{_HONORIFICS}"
_AFFIX_WORDS = re.findall("[a-z]{2,}", f"{_TITLES}|{_SUFFIXES}")
# "Last, First", but not "First Last, Jr.".
_FAMILY_NAME_FIRST = rf"^([^,]+),(?!(?:[ .,]*+(?:{_TITLES}|{_SUFFIXES}|ph\.d))+[ .]*$)(.+)$"
# In these scripts the space inside a name is optional, and one character is not an initial.
_OPTIONAL_SPACE = r"(?<=[\p{IsHan}\p{IsHangul}]) (?=[\p{IsHan}\p{IsHangul}])"
_UNSPACED_SCRIPTS = "".join(
    rf"\p{{Is{script}}}"
    for script in "Han Hangul Katakana Thai Lao Khmer Myanmar".split()  # noqa: SIM905
)
_TWO_WORDS = "[^ ]{2} (?:.* )?[^ ]{2}"
_UNSPACED_NAME = f"[{_UNSPACED_SCRIPTS}]{{2}}"

NAME_FIELDS = ("letters", "tokens", "affixes", "suffix", "is_reordered", "is_full")


def has_both_gender_titles(affixes: Column) -> Column:
    return affixes.rlike(_match_tokens(_MALE_TITLES)) & affixes.rlike(_match_tokens(_FEMALE_TITLES))


@lru_cache(maxsize=1)
def _build_steps(session: SparkSession) -> list[dict[str, Column]]:
    """Return the columns to add in turn. Building them takes longer than a small job runs."""
    key, words, affixes = map(F.col, ("key", "words", "affixes"))
    is_reordered = key.contains(",") & key.rlike(_FAMILY_NAME_FIRST)
    reordered = F.regexp_replace(key, _FAMILY_NAME_FIRST, "$2 $1")
    stripped = F.trim(F.regexp_replace(F.regexp_replace(words, _AFFIX, ""), " +", " "))
    suffix = F.regexp_extract(affixes, _match_tokens(_SUFFIXES), 0)
    is_ascii = F.length(words) == F.octet_length(words)
    # This test lets most names skip the slower regular expression.
    may_have_affix = ~is_ascii | F.exists(F.split(words, " "), lambda word: word.isin(_AFFIX_WORDS))
    found_affixes = F.array_join(F.regexp_extract_all(words, F.lit(_AFFIX), 0), " ")
    without_particles = F.regexp_replace(words, _INNER_PARTICLES, "")
    has_inner_word = F.substring_index(words, " ", 2) != words
    tokens = F.split(F.when(has_inner_word, without_particles).otherwise(words), " ")
    is_comparable = F.length(words).between(1, MAX_NAME_LENGTH)
    return [
        {"is_reordered": is_reordered},
        {"words": split_codegen_method(F.when(F.col("is_reordered"), reordered).otherwise(key))},
        {"words": split_codegen_method(tokenize_key(words))},
        {"affixes": F.when(may_have_affix, found_affixes).otherwise("")},
        {"words": F.when(affixes == "", words).otherwise(stripped)},
        {"words": F.when(is_ascii, words).otherwise(F.regexp_replace(words, _OPTIONAL_SPACE, ""))},
        {
            "letters": F.when(is_comparable, F.replace(words, F.lit(" "))),
            "tokens": F.when(is_comparable, F.array_distinct(tokens)).otherwise(F.array()),
            "suffix": F.replace(F.coalesce(suffix, F.lit("")), F.lit("n")),  # jnr equals jr.
            "is_full": F.coalesce(
                words.rlike(_TWO_WORDS) | words.rlike(_UNSPACED_NAME), F.lit(False)
            ),
        },
    ]


def parse_names(rows: DataFrame) -> DataFrame:
    """Add NAME_FIELDS for the column `key`.

    `tokens` holds the distinct words in the order given name, family name, without `affixes`
    (titles and the `suffix`) and particles. `letters` has the particles, but no spaces. A name that
    is NULL or too long has no tokens and NULL letters. `is_full` is false for one word, with or
    without initials.
    """
    for columns in _build_steps(rows.sparkSession):
        rows = rows.withColumns(columns)
    return rows.drop("words")
