"""Detect placeholders: values that users and programs enter for a missing name.

A placeholder consists only of `PHRASES` and punctuation, as in "Unknown, Unknown". Words that are
also real names are excluded: Na, Nan, Nil, None, Null, Anon, Niemand.
"""

from pyspark.sql import Column
from pyspark.sql import functions as F

PHRASES = (
    "unknown|unnamed|undefined|unspecified|missing|anonymous|no name|noname|no data|tbd|tba|"
    "name unknown|not known|not provided|not given|not available|not applicable|not specified|"
    "test|test user|test name|test customer|dummy|asdf|qwerty|first name|last name|firstname|"
    "lastname|null null|none none|n/a|n.a|n. a|n/d|n.n|k.a|unbekannt|keine angabe|onbekend|"
    "deleted|deleted user|deleted account|deleted customer|former customer|redacted|guest user|"
    "guest customer|customer|cash customer|walk-in|walk in|valued customer|current resident|"
    "inconnu|inconnue|sans nom|non renseigné|desconocido|desconocida|sin nombre|desconhecido|"
    "sem nome|não informado|sconosciuto|nieznany|brak danych|okänd|ukendt|ukjent|bilinmiyor|"
    "tidak diketahui|không rõ|неизвестно|нет данных|н/д|невідомо|غير معروف|مجهول|अज्ञात|ไม่ทราบ|"
    "不明|不详|不詳|未知|匿名|なし|없음"
)
_SEPARATOR = r"[^\p{L}\p{M}\p{N}]"
_NULL_MARKER = r"(?<=[#(<\[])(?:null|none|na|blank|empty|name|ref|value)"  # <NA>, #REF!
_PHRASE = "|".join([*sorted(PHRASES.replace(".", r"\.").split("|"), reverse=True), _NULL_MARKER])
PLACEHOLDER = rf"^{_SEPARATOR}*+(?:(?:{_PHRASE}|xxx+)(?:{_SEPARATOR}++|\z))++\z"

# Only case distinguishes these from the names Null, None and Nan, so test the raw text, not a key.
EXPORTED_NULLS = ("NULL", "null", "NONE", "none", "NaN", "nan", "nan nan", "\\N")

PUNCTUATION_ONLY = r"^[-?._*/\u2013\u2014 ]++\z"  # Such as "-" and "???", whose key is NULL.

PHRASE_PREFIXES = sorted(
    {phrase[:3] for phrase in (*PHRASES.split("|"), "xxx", "nan", "\u2013", "\u2014")}
)


def may_start_placeholder(text: Column) -> Column:
    """Return whether `text` starts with ASCII punctuation or a phrase's prefix, in any case."""
    starts_with_punctuation = (text < "0") | text.between(":", "A") | text.between("[", "a")
    return starts_with_punctuation | F.lower(text.substr(1, 3)).isin(PHRASE_PREFIXES)


def is_placeholder(key: Column) -> Column:
    """Return whether the match key `key` is a placeholder."""
    # The prefilter lets most names skip the slower regular expression.
    return may_start_placeholder(key) & key.rlike(PLACEHOLDER)
