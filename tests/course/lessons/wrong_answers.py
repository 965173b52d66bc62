"""Model-written wrong answers: ten for each exercise with a pattern, and some for lessons 11 to 15."""
# ruff: noqa: E501


def fill_template(template, *patterns):
    return [template.replace("PATTERN", repr(pattern)) for pattern in patterns]


_KEY_TEMPLATE = r"""
def compute_key(key):
    key = F.regexp_replace(key, r"\p{Cf}", "")
    key = F.translate(key, "\u2019\u00b4\u2011\u2013", "''--")
    key = F.upper(normalize(key, "NFKC"))
    key = F.trim(F.regexp_replace(key, r"(?U)\s+", " "))
    return F.when(key.rlike(r"[\p{L}\p{N}]"), key)

same_name = compute_key(F.col("a")) == compute_key(F.col("b"))
"""
_STATE_TEMPLATE = r"""
fixed, name = repair(F.col("name")), F.col("name")
state = F.when(LOST, "lost").when(CHANGED, "repairable").otherwise("unchanged")
"""
_LOST_CONDITION, _CHANGED_CONDITION = r'fixed.rlike(r"[?\ufffd]")', "fixed != name"

WRONG_ANSWERS = {
    "02-plausible_name": fill_template(
        'F.col("name").rlike(PATTERN)',
        r"^\p{L}[\p{L}\p{M} .'\u2019-]*$",
        r"^(?=.*\p{L})[\p{L}\p{M}\s.'\u2019-]+$",
        r"^(?=.*\p{L})[\p{L}\p{M} .,'\u2019-]+$",
        r"^(?=.*\p{L})[\p{L}\p{M} '-.\u2019]+$",
        r"^(?=.*\p{L})[\p{L}\p{Mn} .'\u2019-]+$",
        r"^(?=.*\p{L})[\p{L}\p{M}\p{Pd} .'\u2019]+$",
        r"^(?=.*\p{L})[\p{L}\p{M} .'\u2018\u2019-]+$",
        r"^(?=.*\p{L})[\p{L}\p{M} .'\u2019-]{2,}$",
        r"^(?=.*[\p{L}\p{M}])[\p{L}\p{M} .'\u2019-]+$",
        r"^(?=.*\p{L})(?!.*[.'-]{2})[\p{L}\p{M} .'\u2019-]+$",
    ),
    "03-badge": fill_template(
        'F.regexp_extract(F.trim("name"), PATTERN, 0)',
        r"^(\p{L}\p{M}*){1,3}",
        r"^(\P{M}\p{M}*){1,3}",
        r"^(.\p{M}?){1,3}",
        r"^\X{2,3}",
        r"(?U)^\w{1,3}",
        r"^((?! )\X){1,3}",
        r"(?=\p{L})\X{1,3}",
        r"\X{1,3}$",
        r"^(.[\u0300-\u036f\u093e-\u094c]*){1,3}",
        r"(?U)\b\X{1,3}",
    ),
    "07-single_spaced": [
        *fill_template(
            r'F.trim(F.regexp_replace(F.regexp_replace("name", r"\p{Cf}", ""), PATTERN, " "))',
            r"[\s\u00a0\u3000]+",
            r"(?U)\s{2,}",
            r"[\p{Zs}\t\r\n]+",
            r"[\p{Z}\t\r\n]+",
            r"(?U)\s{1,4}",
            r"[\p{Z}\p{Cc}]+",
        ),
        *fill_template(
            r'F.trim(F.regexp_replace(F.regexp_replace("name", PATTERN, ""), r"(?U)\s+", " "))',
            r"[\u200b-\u200f\u202a-\u202e\u2060\ufeff\u00ad]",
            r"[\p{C}&&\S]",
            r"[\p{Cf}\p{Co}]",
            r"[\p{Cf}\ufe0f]",
        ),
    ],
    "07-unaccented": fill_template(
        'normalize(F.regexp_replace(normalize("name", "NFD"), PATTERN, ""))',
        r"(?<=[A-Za-z])\p{M}+",
        r"(?<=[a-z])\p{M}+",
        r"(?<=\p{IsLatin})\p{Mn}+",
        r"(?<=\p{IsLatin})[\u0300-\u036f]+",
        r"(?<=\p{IsLatin})\p{M}{1,2}",
        r"[\u0300-\u036f]",
        r"(?<![\p{IsCyrillic}\p{IsGreek}])[\u0300-\u036f]+",
        r"(?<=\w)\p{M}+",
        r"(?<=\p{IsLatin})\p{M}+(?=\p{L}|$)",
        r"(?<=[\p{IsLatin}\d])\p{M}+",
    ),
    "07-mixed": fill_template(
        'F.col("name").rlike(PATTERN)',
        r"[A-Za-z]\p{IsCyrillic}|\p{IsCyrillic}[A-Za-z]",
        r"\p{IsLatin}[А-я]|[А-я]\p{IsLatin}",
        r"\p{IsLatin}[А-яЁёЇї]|[А-яЁёЇї]\p{IsLatin}",
        r"\p{IsLatin}\S*\p{IsCyrillic}|\p{IsCyrillic}\S*\p{IsLatin}",
        r"\p{IsLatin}-?\p{IsCyrillic}|\p{IsCyrillic}-?\p{IsLatin}",
        r"\p{IsLatin}[\p{L}&&\P{IsLatin}]|[\p{L}&&\P{IsLatin}]\p{IsLatin}",
        r"\p{IsCyrillic}[\p{L}&&\P{IsCyrillic}]|[\p{L}&&\P{IsCyrillic}]\p{IsCyrillic}",
        r"^\S*(\p{IsLatin}\p{IsCyrillic}|\p{IsCyrillic}\p{IsLatin})",
        r"\p{IsLatin}\p{InCyrillic}|\p{InCyrillic}\p{IsLatin}",
        r"\w\p{IsCyrillic}|\p{IsCyrillic}\w",
    ),
    "08-or_null": fill_template(
        'F.when(F.col("name").rlike(PATTERN), F.col("name"))',
        r"\p{L}",
        r"[\p{L}0-9]",
        r"(?U)\w",
        r"^\s*[\p{L}\p{N}]",
        r"[\p{L}\p{N}]{2}",
        r"[^\p{P}\p{Z}\s]",
        r"[\p{L}\p{M}\p{N}]",
        r"[\p{Lu}\p{Ll}\p{N}]",
        r"^[\p{L}\p{N} ']+$",
        r"[^-?\s]",
    ),
    "08-same_name": [
        _KEY_TEMPLATE.replace(original, replacement)
        for original, replacement in [
            (r"\p{Cf}", r"[\u200b-\u200f\u202c\u2060\ufeff\u00ad]"),
            (r"\p{Cf}", r"\p{C}"),
            (r"\p{Cf}", r"[\p{Cf}.]"),
            (r"\p{Cf}", r"[\p{Cf},]"),
            (r'(?U)\s+", " "', r'(?U)\s+", ""'),
            (r"(?U)\s+", r"(?U)\s{2,}"),
            (r"(?U)\s+", r"[ \t]+"),
            (r"(?U)\s+", r"(?U)[\s_]+"),
            (r"[\p{L}\p{N}]", r"\p{L}"),
            (r"[\p{L}\p{N}]", r"^[\p{L}\p{N}]"),
        ]
    ],
    "12-swapped": fill_template(
        'F.regexp_replace(F.trim("name"), PATTERN, "$2 $1")',
        r"^(.+), *(.+)$",
        r"^([^,]*), *([^,]*)$",
        r"^([^,]+), ?([^,]+)$",
        r"^([^,]+), {0,3}([^,]+)$",
        r"^([^,]+), *([^,]+)",
        r"^([\p{L}\p{M} .'-]+), *([\p{L}\p{M} .'-]+)$",
        r"^([^,\d]+), *([^,\d]+)$",
        r"^([^,]{2,}), *([^,]{2,})$",
        r"^([^,]+), *([^, ]+(?: [^, ]+)?)$",
        r"^([^,]+)[,;] *([^,]+)$",
    ),
    "12-nickname": fill_template(
        'F.nullif(F.regexp_extract("name", PATTERN, 1), F.lit(""))',
        r" \(([^)]+)\)",
        r"\(([^)]+)\)(?: |$)",
        r"\(([\p{L}\p{M} .'-]+)\)",
        r"\(\s*([^)]+?)\s*\)",
        r".*\(([^)]+)\)",
        r"\(([^)]{2,})\)",
        r"\(([^)]{1,20})\)",
        r"[(\[]([^)\]]+)[)\]]",
        r"\(([^)\d]+)\)",
        r"^[^()]*\(([^)]+)\)",
    ),
    "12-mentioned": fill_template(
        'lambda df: df.select("id", F.explode(F.regexp_extract_all("comment", F.lit(PATTERN), 1)).alias("number"))',
        r"#(\d+)\b",
        r"(?<![A-Za-z])#(\d+)",
        r"#(\d{1,10})",
        r"#0*(\d+)",
        r"#(\d*)",
        r"#\s?(\d+)",
        r"#(\d[\d-]*)",
        r"#(\d+(?:\.\d+)?)",
        r"#(\d\w*)",
        r"[#№＃](\d+)",
    ),
    "13-screen_name": [
        f"""
        name = F.trim("name")
        shown = F.concat(F.regexp_extract(name, {initial!r}, 0), F.lit("****"))
        screen_name = F.when(F.regexp_count(name, F.lit({counted_expression!r})) >= 3, shown).otherwise("*****")
        """
        for initial, counted_expression in [
            (r"^\X", r"\p{L}"),
            (r"^\X", r"\P{M}"),
            (r"^\X", r"(?! )\X"),
            (r"^\X", r"(?U)\w"),
            (r"^\X", r"[^\u0300-\u036f]"),
            (r"\p{L}\p{M}*", r"\X"),
            (r"^.\p{M}?", r"\X"),
            (r"^.\p{M}*", r"\X"),
            (r"^.[\u0300-\u036f]*", r"\X"),
            (r"(?U)\b\X", r"\X"),
        ]
    ],
    "14-state": [
        _STATE_TEMPLATE.replace("LOST", lost_condition).replace("CHANGED", changed_condition)
        for lost_condition, changed_condition in [
            (_LOST_CONDITION, r'name.rlike("Ã|Â\u00a0")'),
            (_LOST_CONDITION, r'name.rlike("[ÂÃÄÅ]|â€")'),
            (_LOST_CONDITION, r'name.rlike(r"[ÂÃ]\P{ASCII}")'),
            (_LOST_CONDITION, r'name.rlike(r"[ÂÃÄÅ]|â€|á[º»]|\P{ASCII}{4}")'),
            (_LOST_CONDITION, 'name.rlike("[ÂÃ]") & (fixed != name)'),
            (_LOST_CONDITION, "reread(name) != name"),
            (r'fixed.rlike(r"[?]\p{L}|\ufffd")', _CHANGED_CONDITION),
            (r'fixed.rlike(r"[?|\ufffd]")', _CHANGED_CONDITION),
            (r'name.rlike(r"[?\ufffd]|ï¿½")', _CHANGED_CONDITION),
            (r'fixed.rlike(r"[?\ufffd¿]")', _CHANGED_CONDITION),
        ]
    ],
    "11-edits": [
        'F.levenshtein(match_key("a"), match_key("b"), 10)',
        'F.least(F.levenshtein(match_key("a"), match_key("b")), F.lit(20))',
        'F.levenshtein(F.lower(clean_name("a")), F.lower(clean_name("b")))',
    ],
    "11-similarity": [
        'F.round(1 - F.try_divide(F.levenshtein("a", "b"), F.greatest(F.length("a"), F.length("b"))), 3)',
        '1 - F.try_divide(F.levenshtein("a", "b"), F.greatest(F.octet_length("a"), F.octet_length("b")))',
    ],
    "11-rare_pairs": [
        f'lambda s, c: s.join({rare_words_source}, "word").join(c, "word").select("shop_id", "club_id").distinct()'
        for rare_words_source in [
            's.filter("word != \'wang\'").select("word")',
            's.groupBy("word").count().filter("count != 3")',
            's.union(c).groupBy("word").count().filter("count <= 4")',
            's.distinct().groupBy("word").count().filter("count <= 2")',
        ]
    ],
    "11-overlap": [
        'F.size(F.array_intersect(words("a"), words("b"))) / (F.size(words("a")) + F.size(words("b")) - F.size(F.array_intersect(words("a"), words("b"))))',
        'F.size(F.array_intersect(words("a"), words("b"))) / F.greatest(F.size(words("a")), F.size(words("b")))',
    ],
    "12-full_name": [
        r'F.nullif(F.trim(F.regexp_replace(F.concat_ws(" ", "given", "family"), " +", " ")), F.lit(""))',
        'F.nullif(F.trim(F.concat_ws(" ", F.trim("given"), "family")), F.lit(""))',
    ],
    "12-padded": [
        'F.when(F.octet_length("name") > 20, F.col("name")).otherwise(F.rpad("name", 20, "."))',
        'F.when(F.length("name") > 21, F.col("name")).otherwise(F.rpad("name", 20, "."))',
    ],
    "12-suggested": [
        'F.startswith(F.lower("stored"), F.lower(F.trim("typed")))',
        'F.startswith(F.lower("stored"), F.lower("typed")) & (F.length("typed") > 1)',
        'F.startswith(F.lower("stored"), F.lower(F.left("typed", F.lit(20))))',
    ],
    "13-first_shelf": [
        'F.collate(F.trim("name"), "de") <= "Lz"',
        'F.collate(F.trim("name"), "de_CI") <= "M"',
        'F.collate(F.left(F.trim("name"), F.lit(1)), "de") < "M"',
        'F.upper(normalize(F.trim("name"), "NFD")) < "M"',
    ],
    "13-swedish_list": [
        f"lambda df: df.orderBy({keys})"
        for keys in [
            'F.collate("name", "sv_CI").asc_nulls_last(), F.col("id").cast("string")',
            'F.collate("name", "sv_CI").asc_nulls_last(), "name", "id"',
            'F.collate("name", "da_CI").asc_nulls_last(), "id"',
            'F.collate(F.left("name", F.lit(8)), "sv_CI").asc_nulls_last(), "id"',
        ]
    ],
    "13-name_token": [
        'F.sha2(F.upper(clean_name("name")), 256)',
        r'F.when(F.col("name").rlike(r"\p{L}"), F.sha2(normalize(F.upper(F.trim("name"))), 256))',
    ],
    "13-look_up": [
        f'lambda export, guesses: export.join(guesses.withColumn("token", F.sha2(normalize({key}, "NFD"), 256)), "token", "left"){suffix}'
        for key, suffix in [
            ('F.lower("name")', '.dropDuplicates(["order_id"])'),
            ('F.lower(F.rtrim("name"))', ""),
            ('F.lower(F.regexp_replace("name", " +", " "))', ""),
        ]
    ],
    "14-read_export": [
        f"""lambda path: spark.read.csv(path, header=True, sep=";", escape='"', multiLine=True{options}"""
        for options in [", ignoreTrailingWhiteSpace=True)", ").distinct()", ").dropna()"]
    ],
    "14-read_mixed": [
        f'lambda path: spark.read.text(path).select(F.coalesce(F.try_validate_utf8("value"), F.translate(F.decode("value", "ISO-8859-1"), {tables})).alias("name")){suffix}'
        for tables, suffix in [
            (r'"\x8a\x8e\x9c\x92\x9a\x9e", "\u0160\u017d\u0153\u2019\u0161\u017e"', ""),
            ("controls, letters", ".distinct()"),
        ]
    ],
    "14-restored": [
        'F.when(F.col("name").contains("Ãƒ") | F.col("name").contains("Ã¢"), repair(repair("name"))).otherwise(repair("name"))',
        'F.when(F.col("name").rlike("[ÃÐ]"), repair(repair("name"))).otherwise(F.col("name"))',
        'normalize(repair(repair("name")))',
    ],
    "14-address": [
        f'F.when(~(text := {decoded}).contains("\\ufffd"), text).otherwise(F.col("email"))'
        for decoded in [
            'F.replace(F.try_url_decode("email"), F.lit(" "), F.lit("+"))',
            'F.try_url_decode(F.regexp_replace("email", "^([^+]*)[+]", "$1%2B"))',
            'F.lower(F.try_url_decode(F.replace("email", F.lit("+"), F.lit("%2B"))))',
        ]
    ],
    "15-crowded_keys": [
        'lambda s, c: s.join(c, "key").groupBy("key").count().filter("count > 2")',
        'lambda s, c: s.join(c, "key").groupBy("key").agg(F.count("*").alias("count"), F.count_distinct("club_id").alias("n")).filter("n > 1")',
        'lambda s, c: s.join(c, "key", "left").groupBy("key").count().filter("count > 1")',
    ],
    "15-failing": [
        f'lambda df: df.groupBy("country_code").agg(({share}).alias("share")).filter("{condition}")'
        for share, condition in [
            ('F.count("club_id") / F.count("*")', "round(share, 2) < 0.75"),
            ('F.count("club_id") / F.count("*")', "share <= 0.74"),
            ('F.count("club_id") / F.count("*")', "share < 0.75 AND share > 0"),
            ('F.count_distinct("club_id") / F.count("*")', "share < 0.75"),
        ]
    ],
    "15-odd_characters": fill_template(
        'lambda df: df.select(F.explode(F.regexp_extract_all("name", F.lit(PATTERN), 0)).alias("character")).groupBy("character").count()',
        r"(?U)[^\w ]",
        r"[^\p{L}\p{M}\p{Zs}]",
        r"[^\p{L}\p{Mn} ]",
        r"[^\p{L}\p{M}\p{N} ]",
        r"[^\p{L}|\p{M}| ]",
        r"[^\p{L}, \p{M}]",
        r"[^\p{IsAlphabetic}\p{M} ]",
        r"[\p{P}\p{S}\p{N}\p{C}\p{Zs}&&[^ ]]",
        r"[\p{P}\p{S}\p{N}\p{Z}\p{Cc}\p{Cf}&&[^ ]]",
        r"[^\p{L}\p{M} ](?!\p{M})",
    ),
}
