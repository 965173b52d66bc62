"""At least two correct answers to each exercise, in styles other than its solution's.

Many use Python's own string functions, so they also check the solution against the task's wording.
"""
# ruff: noqa: E501

SETUP_CODE = """
    import functools, unicodedata, regex
    from pyspark.sql import Window

    def apply_udf(function, return_type, *columns):
        null_safe = lambda *values: None if None in values else function(*values)
        return F.udf(null_safe, return_type)(*columns or ["name"])

    to_form = unicodedata.normalize
"""

CORRECT_ANSWERS = {
    "00-loud_name": ["F.upper", 'apply_udf(str.upper, "string")'],
    "00-lost_orders": [
        '"SELECT * FROM orders o WHERE NOT EXISTS (FROM customers c |> WHERE c.name = o.name)"',
        'lambda customers, orders: orders.join(customers, "name", "left").filter("id IS NULL")',
    ],
    "01-quiet_name": [
        'apply_udf(lambda name: name.strip().lower(), "string")',
        '"SELECT id, lower(trim(BOTH FROM name)) AS name FROM people; -- tidy"',
    ],
    "01-is_british": [
        r'F.col("country_code").rlike(r"(?i)^\s*gb\s*$")',
        'lambda df: df.filter(F.lower(F.trim(df.country_code)) == "gb")',
    ],
    "01-same_email": [
        'lambda a, b: (F.upper(F.trim(a)) == F.upper(F.trim(b))) & (F.trim(a) != "")',
        'apply_udf(lambda a, b: a.strip().casefold() == b.strip().casefold(), "boolean", "typed", "stored")',
    ],
    "01-stripped": [
        r'apply_udf(lambda name: name.strip(" \t\u00a0\u3000"), "string")',
        r'F.regexp_replace("name", r"^[ \t\u00a0\u3000]+|[ \t\u00a0\u3000]+$", "")',
    ],
    "01-per_country": [
        '"SELECT upper(trim(country_code)) country, count(*) count FROM df GROUP BY 1 HAVING length(country) > 0"',
        r'lambda df: df.filter(df.country_code.rlike(r"\S")).groupBy(F.upper(F.trim(df.country_code)).alias("country")).count()',
    ],
    "02-serial": [
        'F.split_part("product_code", F.lit("-"), F.lit(3))',
        'apply_udf(lambda code: "".join(code.split("-")[2:]), "string", "product_code")',
        r'F.regexp_extract(load("customers").product_code, r"-\d{4}-(\d{4})$", 1)',
    ],
    "02-domain": [
        'F.get(F.split("email", "@"), 1)',
        'F.when(F.col("email").contains("@"), F.substring_index("email", "@", -1))',
    ],
    "02-mentions_refund": [
        'F.col("comment").ilike("%refund%")',
        """'comment RLIKE "(?i)refund"'""",
    ],
    "02-last_word": [
        r'F.element_at(F.split(F.trim("name"), r"\s+"), -1)',
        'apply_udf(lambda name: (name.split() or [""])[-1], "string")',
    ],
    "02-plausible_name": [
        r"""F.col("name").rlike(r"^(?=.*\p{L})[-\p{L}\p{M}.'’ ]+\z")""",
        """apply_udf(lambda name: any(map(str.isalpha, name)) and all(unicodedata.category(c)[0] in "LM" or c in " .'’-" for c in name), "boolean")""",
    ],
    "03-padding": [
        'F.length("name") - F.length(F.regexp_replace("name", "^ +| +$", ""))',
        'apply_udf(lambda name: len(name) - len(name.strip(" ")), "int")',
        'F.octet_length("name") - F.octet_length(F.btrim("name"))',
    ],
    "03-needs_review": [
        '~F.length(F.trim("country_code")).eqNullSafe(2)',
        'F.udf(lambda code: len((code or "").strip()) != 2, "boolean")',
    ],
    "03-too_big": [
        '"SELECT *, bit_length(name) / 8 - 20 AS excess FROM df WHERE octet_length(name) > 20"',
        'lambda df: df.withColumn("excess", apply_udf(lambda name: len(name.encode()) - 20, "int")).where("excess >= 1")',
    ],
    "03-badge": [
        r'F.regexp_extract(F.trim("name"), r"^\X{1,3}", 0)',
        r'apply_udf(lambda name: "".join(regex.findall(r"\X", name.strip())[:3]), "string")',
    ],
    "04-nfc_length": [
        'apply_udf(lambda name: len(to_form("NFC", name)), "int")',
        'F.char_length(normalize(load("customers")["name"], "nfc"))',
    ],
    "04-not_nfc": [
        'apply_udf(lambda name: not unicodedata.is_normalized("NFC", name), "boolean")',
        '"NOT normalize(name) <=> name"',
    ],
    "04-index_letter": [
        'apply_udf(lambda name: to_form("NFD", name)[:1], "string")',
        """'left(normalize(name, "NFD"), 1)'""",
    ],
    "04-with_customer": [
        'lambda o, c: c.join(o, normalize(o.name, "NFD") == normalize(c["name"], "NFD"), "right")',
        '"SELECT order_id, id FROM orders o LEFT JOIN customers c ON normalize(o.name) = normalize(c.name)"',
    ],
    "04-spelled_twice": [
        'lambda df: df.distinct().groupBy(normalize("name").alias("nfc")).agg(F.count("*").alias("spellings")).where("spellings >= 2")',
        '"SELECT normalize(name) nfc, size(collect_set(name)) spellings FROM df GROUP BY 1 HAVING spellings > 1"',
    ],
    "05-country": [
        'apply_udf(lambda code: to_form("NFKC", code).strip().upper(), "string", "country_code")',
        'lambda code: F.upper(F.trim(normalize(code, "NFKC")))',
    ],
    "05-loses_detail": [
        'normalize("name", "NFKD") != normalize("name", "NFD")',
        'apply_udf(lambda name: not unicodedata.is_normalized("NFKC", to_form("NFC", name)), "boolean")',
    ],
    "05-found": [
        'lambda a, b: F.instr(F.upper(normalize(a, "NFKC")), F.upper(normalize(b, "NFKC"))) > 0',
        'apply_udf(lambda a, b: to_form("NFKC", b).casefold() in to_form("NFKC", a).casefold(), "boolean", "name", "query")',
    ],
    "05-first_relation": [
        '''"""CASE WHEN a = b THEN 'identical' WHEN normalize(a, 'NFD') = normalize(b, 'NFD') THEN 'canonical' WHEN normalize(a, 'NFKD') = normalize(b, 'NFKD') THEN 'compatible' ELSE 'different' END"""''',
        'F.coalesce(apply_udf(lambda a, b: "identical" if a == b else "canonical" if to_form("NFC", a) == to_form("NFC", b) else "compatible" if to_form("NFKC", a) == to_form("NFKC", b) else None, "string", "a", "b"), F.lit("different"))',
    ],
    "05-for_review": [
        'lambda df: df.select(normalize("name", "NFD").alias("n")).distinct().groupBy(normalize("n", "NFKC").alias("key")).count().filter("count > 1")',
        """'SELECT normalize(name, "NFKC") key FROM df GROUP BY 1 HAVING min(normalize(name)) != max(normalize(name))'""",
    ],
    "06-key_sql": [
        """'LCASE(NORMALIZE(`name`, "nfkc")); -- the key'""",
        """'/* whole */ SELECT lower(normalize(c.name, "NFKC")) FROM people c ORDER BY 1'""",
    ],
    "06-orders_sql": [
        """'SELECT id, order_id FROM customers c RIGHT JOIN orders o ON normalize(c.name, "NFKD") = normalize(o.name, "NFKD");;'""",
        """'-- keys first\\nWITH o AS (SELECT *, normalize(name, "NFKC") k FROM orders), c AS (SELECT *, normalize(name, "NFKC") k FROM customers) SELECT * FROM o LEFT JOIN c USING (k)'""",
    ],
    "06-delivered": [
        'lambda df: df.fillna({"form": "NFC"}).select(normalize("name", F.col("form")))',
        'F.when(F.col("form").isNull(), normalize("name")).otherwise(normalize("name", F.col("form")))',
    ],
    "06-guarded": [
        'normalize("name", F.when(F.col("form").rlike("(?i)^NFK?[CD]$"), F.col("form")))',
        'apply_udf(lambda name, form: to_form(form.upper(), name) if form.upper() in ("NFC", "NFD", "NFKC", "NFKD") else None, "string", "name", "form")',
    ],
    "07-same_letters": [
        '"upper(stored) = upper(lower(typed))"',
        'apply_udf(lambda a, b: a.casefold() == b.casefold(), "boolean", "typed", "stored")',
    ],
    "07-single_spaced": [
        'apply_udf(lambda name: " ".join("".join(c for c in name if unicodedata.category(c) != "Cf").split()), "string")',
        r'F.trim(F.regexp_replace(F.regexp_replace("name", r"\p{Cf}+", ""), r"[\s\p{Z}]+", " "))',
    ],
    "07-unaccented": [
        r'normalize(F.regexp_replace(normalize("name", "NFD"), r"(\p{IsLatin})\p{M}+", "$1"))',
        r'apply_udf(lambda name: to_form("NFC", regex.sub(r"(?<=\p{Latin})\p{M}+", "", to_form("NFD", name))), "string")',
    ],
    "07-mixed": [
        r'F.col("name").rlike(r"\p{IsLatin}(?=\p{IsCyrillic})") | F.col("name").rlike(r"(?<=\p{IsCyrillic})\p{IsLatin}")',
        r'apply_udf(lambda name: bool(regex.search(r"\p{Latin}\p{Cyrillic}|\p{Cyrillic}\p{Latin}", name)), "boolean")',
    ],
    "07-same_in_turkish": [
        '"ltrim(typed) COLLATE tr_CI_RTRIM = ltrim(stored)"',
        'apply_udf(lambda *names: len({to_form("NFC", name).strip().replace("I", "ı").replace("İ", "i").lower() for name in names}) == 1, "boolean", "typed", "stored")',
    ],
    "08-or_null": [
        'apply_udf(lambda name: name if any(map(str.isalnum, name)) else None, "string")',
        r'F.when(F.regexp_replace("name", r"[^\p{L}\p{N}]", "") == "", None).otherwise(F.col("name"))',
    ],
    "08-same_name": [
        "lambda a, b: match_key(a) == match_key(b)",
        r"""
        def compute_key(text):
            text = regex.sub(r"\p{Cf}", "", text).translate(str.maketrans("’´\u2011\u2013", "''--"))
            text = " ".join(to_form("NFKC", text).casefold().split())
            return text if any(map(str.isalnum, text)) else None

        same_name = apply_udf(compute_key, "string", "a") == apply_udf(compute_key, "string", "b")
        """,
    ],
    "08-with_club": [
        'lambda *tables: tables[0].withColumn("k", match_key("name")).join(tables[1].withColumn("k", match_key("name")), "k", "left_outer")',
        '"SELECT * FROM club RIGHT JOIN shop ON match_key(shop.name) = match_key(club.name)"',
    ],
    "08-to_review": [
        '"SELECT shop_id, club_id FROM shop s JOIN club c ON loose_key(s.name) = loose_key(c.name) WHERE match_key(s.name) NOT IN (SELECT match_key(name) FROM club WHERE match_key(name) IS NOT NULL)"',
        'lambda s, c: s.join(c, loose_key(s.name) == loose_key(c.name)).withColumn("exact", F.max(match_key(s.name) == match_key(c.name)).over(Window.partitionBy("shop_id"))).filter("NOT exact")',
    ],
    "08-grouped": [
        'lambda df: df.withColumn("group_id", F.when(match_key("name").isNull(), df.id).otherwise(F.min("id").over(Window.partitionBy(match_key("name")))))',
        '"SELECT a.id, a.name, coalesce(min(b.id), a.id) group_id FROM df a LEFT JOIN df b ON match_key(a.name) = match_key(b.name) GROUP BY ALL"',
    ],
    "09-decomposed": [
        'F.udf(lambda name: name and to_form("NFD", name))',
        'apply_udf(functools.partial(to_form, "NFD"), "string", load("customers").name)',
    ],
    "09-initial": ['"upper(left(ltrim(name), 1))"', 'F.upper(F.regexp_extract("name", "[^ ]", 0))'],
    "09-not_nfc": [
        '~normalize("name").eqNullSafe(F.col("name"))',
        "lambda name: name.isNotNull() & (normalize(name) != name)",
    ],
    "09-stale": [
        '"SELECT * FROM stored WHERE key IS DISTINCT FROM match_key(name)"',
        'lambda df: df.subtract(df.withColumn("key", match_key("name")))',
    ],
    "09-survivors": [
        '"SELECT id FROM (SELECT *, row_number() OVER (PARTITION BY match_key(name) ORDER BY id) n FROM people) WHERE n = 1 OR match_key(name) IS NULL"',
        'lambda df: df.filter(match_key("name").isNotNull()).groupBy(match_key("name")).agg(F.min("id").alias("id")).select("id").union(df.filter(match_key("name").isNull()).select("id"))',
    ],
    "10-dotted_key": [
        'lambda df: df.toDF("id", "name").select(match_key("name"))',
        """
        members = small_frame(spark, [], "`member.name` string")
        dotted_key = match_key(members["`member.name`"])
        dotted_key.source = members  # Keeps the table alive, as a notebook's variable does.
        """,
    ],
    "10-is_changed": [
        '"name IS DISTINCT FROM clean_name(name)"',
        "lambda name: name.isNotNull() & (clean_name(name).isNull() | (clean_name(name) != name))",
    ],
    "10-shared_keys": [
        '"SELECT match_key(name) key, count(match_key(name)) count FROM members GROUP BY 1 HAVING count > 1"',
        'lambda df: df.groupBy(match_key(df.name).alias("key")).count().dropna().where("count >= 2")',
    ],
    "10-to_review": [
        '"SELECT loose_key(name) loose FROM members GROUP BY 1 HAVING count(DISTINCT match_key(name)) > 1"',
        'lambda df: df.select(loose_key("name").alias("loose"), match_key("name")).distinct().groupBy("loose").count().filter("count > 1")',
    ],
    "10-newcomers": [
        '"SELECT id FROM signups s ANTI JOIN members m ON match_key(s.name) = match_key(m.name)"',
        'lambda s, m: s.join(m, match_key(s.name) == match_key(m.name), "left").filter(m.name.isNull())',
    ],
    "11-edits": [
        '"levenshtein(match_key(b), match_key(a))"',
        "lambda a, b: F.levenshtein(match_key(normalize(a)), match_key(b), 1000)",
    ],
    "11-similarity": [
        '"(greatest(len(a), len(b)) - levenshtein(a, b)) / nullif(greatest(len(a), len(b)), 0)"',
        'lambda a, b: F.when((a != "") | (b != ""), 1 - F.levenshtein(a, b) / F.when(F.length(a) > F.length(b), F.length(a)).otherwise(F.length(b)))',
    ],
    "11-rare_pairs": [
        '"SELECT DISTINCT shop_id, club_id FROM shop_words JOIN club_words USING (word) WHERE word IN (SELECT word FROM shop_words GROUP BY word HAVING count(*) < 3)"',
        'lambda s, c: s.withColumn("n", F.count("*").over(Window.partitionBy("word"))).filter("n <= 2").join(c, "word").dropDuplicates(["shop_id", "club_id"])',
    ],
    "11-overlap": [
        'apply_udf(lambda a, b: len({*a} & {*b}) / len({*a, *b}), "double", words("a"), words("b"))',
        "lambda a, b: 1 - (F.size(F.array_except(words(a), words(b))) + F.size(F.array_except(words(b), words(a)))) / F.size(F.array_distinct(F.concat(words(a), words(b))))",
    ],
    "11-evidence": [
        'F.udf(lambda a, b: "unknown" if not (a and b and a.strip() and b.strip()) else "same" if a.strip().lower() == b.strip().lower() else "different")("shop_email", "club_email")',
        'lambda a, b: F.when(a.isNull() | b.isNull() | (F.trim(a) == "") | (F.trim(b) == ""), "unknown").when(F.upper(F.trim(a)) == F.upper(F.trim(b)), "same").otherwise("different")',
    ],
    "12-full_name": [
        'F.udf(lambda *parts: " ".join(filter(None, ((p or "").strip() for p in parts))) or None)("given", "family")',
        '''"nullif(trim(concat_ws(' ', trim(given), trim(family))), '')"''',
    ],
    "12-padded": [
        'apply_udf(lambda name: name.ljust(20, "."), "string")',
        'F.rpad("name", F.greatest(F.length("name"), F.lit(20)), ".")',
    ],
    "12-suggested": [
        'apply_udf(lambda a, b: b.casefold().startswith(a.casefold()), "boolean", "typed", "stored")',
        'F.upper(F.left("stored", F.length("typed"))) == F.upper("typed")',
    ],
    "12-swapped": [
        'F.when((F.size(p := F.split(F.trim("name"), ",")) == 2) & (p[0] != "") & (p[1] != ""), F.concat_ws(" ", F.trim(p[1]), F.trim(p[0]))).otherwise(F.trim("name"))',
        'apply_udf(lambda name: f"{p[1].strip()} {p[0]}" if len(p := name.strip().split(",")) == 2 and all(p) else name.strip(), "string")',
        r'F.regexp_replace(F.btrim("name"), r"^([^,]+?)\s*,\s*([^,]+)$", "$2 $1")',
    ],
    "12-nickname": [
        r'F.nullif(F.regexp_extract("name", r"\(([^()]*)\)", 1), F.lit(""))',
        'apply_udf(lambda name: name.partition("(")[2].partition(")")[0] if ")" in name.partition("(")[2] else None, "string")',
        r'F.regexp_substr("name", F.lit(r"(?<=\().*?(?=\))"))',
    ],
    "12-mentioned": [
        'lambda df: df.select("id", F.explode(apply_udf(lambda text: regex.findall("#([0-9]+)", text), "array<string>", "comment")).alias("number"))',
        '''"SELECT id, explode(regexp_extract_all(comment, '(?<=#)[0-9]+', 0)) AS number FROM df"''',
    ],
    "13-first_shelf": [
        'F.collate(F.upper(F.trim("name")), "de_CI_AI") < "M"',
        "\"trim(name) COLLATE de_CI < 'm'\"",
        'lambda df: df.filter(~(F.trim(F.collate("name", "UNICODE")) >= "M"))',
    ],
    "13-swedish_list": [
        '"SELECT * FROM df ORDER BY name COLLATE sv_CI NULLS LAST, id"',
        'lambda df: df.sort(df.name.isNull(), F.collate(F.lower("name"), "sv"), df.id)',
    ],
    "13-name_token": [
        'apply_udf(lambda name: __import__("hashlib").sha256(to_form("NFC", name.strip().upper()).encode()).hexdigest() if name.strip() else None, "string")',
        'F.sha2(F.nullif(F.trim(F.upper(normalize("name"))), F.lit("")), 256)',
    ],
    "13-look_up": [
        "\"SELECT order_id, name FROM export LEFT JOIN guesses ON token = sha2(normalize(lower(name), 'NFD'), 256)\"",
        'lambda export, guesses: guesses.join(export, F.sha2(F.lower(normalize("name", F.lit("NFD"))), 256) == export.token, "right")',
    ],
    "13-screen_name": [
        r'apply_udf(lambda name: (parts[0] if len(parts := regex.findall(r"\X", name.strip())) >= 3 else "*") + "****", "string", F.coalesce("name", F.lit("")))',
        r'F.concat(F.when(F.size(F.regexp_extract_all(F.trim("name"), F.lit(r"\X"), 0)) >= 3, F.regexp_substr(F.trim("name"), F.lit(r"\X"))).otherwise("*"), F.lit("****"))',
    ],
    "14-read_export": [
        """lambda path: spark.read.csv(path, header=True, sep=";", escape='"', multiLine=True, lineSep="\\r\\n")""",
        """lambda path: spark.read.options(header="true", delimiter=";", escape='"', multiline="true").format("csv").load(path)""",
        """lambda file: spark.read.csv(file, "postcode string, name string", sep=";", header=True, escape='"', multiLine=True)""",
    ],
    "14-read_mixed": [
        """lambda path: spark.read.text(path).withColumn("name", F.when(F.is_valid_utf8("value"), F.col("value")).otherwise(F.translate(F.decode("value", "iso-8859-1"), controls, letters)))""",
        r"""lambda path: small_frame(spark, [[line.decode("cp1252" if "\ufffd" in line.decode(errors="replace") else "utf-8")] for line in __import__("pathlib").Path(path).read_bytes().splitlines()], "name string")""",
    ],
    "14-restored": [
        'lambda df: df.withColumn("name", repair("name")).withColumn("name", repair("name"))',
        'functools.reduce(lambda text, _: repair(text), range(3), "name")',
    ],
    "14-address": [
        r"""apply_udf(lambda email: email if "\ufffd" in (text := __import__("urllib.parse").parse.unquote(email)) or regex.search("(?i)%(?![0-9a-f]{2})", email) else text, "string", "email")""",
        r""" "nvl(regexp_substr(try_url_decode(regexp_replace(email, '[+]', '%2B')), '(?s)^[^\ufffd]++$'), email)" """,
    ],
    "14-state": [
        r"""F.when(repair("name").contains("?") | repair("name").contains("\ufffd"), "lost").when(repair("name").eqNullSafe(F.col("name")), "unchanged").otherwise("repairable")""",
        r"""F.udf(lambda name, fixed: "lost" if {*(fixed or "")} & {"?", "\ufffd"} else "unchanged" if name == fixed else "repairable")("name", repair("name"))""",
    ],
    "15-pairs": [
        r"""
        import html, urllib.parse
        def compute_key(name):
            name = html.unescape(urllib.parse.unquote(name))
            name = name.encode("latin-1").decode() if "\u00c3" in name else name
            name = to_form("NFKC", regex.sub(r"\p{Cf}", "", name)).casefold().replace("\u2019", "'").replace("\u2013", "-")
            return None if name in ("", "-", "n/a", "unknown") else " ".join(" ".join(name.split(",")[::-1]).split())
        def pairs(club, shop):
            return shop.withColumn("key", apply_udf(compute_key, "string")).join(club.withColumn("key", apply_udf(compute_key, "string")), ["born", "key"], "full")
        """,
        r"""
        text = "replace(replace(url_decode(name), '&#39;', chr(39)), '&eacute;', chr(233))"
        text = f"if(contains(name, chr(195)), decode(encode(name, 'ISO-8859-1'), 'UTF-8'), {text})"
        words = f"array_sort(split(match_key(replace({text}, ',')), ' '))"
        side = f"SELECT *, {words} AS words FROM %s WHERE name NOT IN ('N/A', 'unknown')"
        pairs = f"SELECT shop_id, club_id FROM ({side % 'shop'}) JOIN ({side % 'club'}) USING (words, born);"
        """,
    ],
    "15-odd_characters": [
        r"""lambda df: df.select(F.explode(apply_udf(lambda name: [c for c in name if c != " " and unicodedata.category(c)[0] not in "LM"], "array<string>")).alias("character")).groupBy("character").count()""",
        r'''r"SELECT character, count(*) count FROM (SELECT explode(split(name, '')) character FROM df) WHERE character RLIKE r'[^\pL\pM ]' GROUP BY 1"''',
    ],
    "15-crowded_keys": [
        'lambda shop, club: shop.join(club, "key").groupBy("key").count().where("count >= 2")',
        '"SELECT s.key, count(*) AS count FROM shop s, club c WHERE s.key = c.key GROUP BY 1 HAVING count(*) > 1"',
    ],
    "15-failing": [
        'lambda df: df.groupBy("country_code").agg(F.avg(df.club_id.isNotNull().cast("int")).alias("share")).where("share < 0.75")',
        '"SELECT country_code, 1 - count_if(club_id IS NULL) / count(*) AS share FROM joined GROUP BY 1 HAVING share < 0.75"',
    ],
}
