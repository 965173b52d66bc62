"""Give the PySpark spelling of a pandas idiom that raised an error on a Column or a DataFrame."""

import dis
import re

# Keyed by the name of a method of `Series`, of `Series.str` or of Python's `str`.
COLUMN_SPELLINGS = {
    "lower": 'F.lower("name")',
    "upper": 'F.upper("name")',
    "title": 'F.initcap("name")',
    "strip": 'F.trim("name")',
    "lstrip": 'F.ltrim("name")',
    "rstrip": 'F.rtrim("name")',
    "len": 'F.length("name")',
    "slice": 'F.substring("name", 1, 3)',
    "find": 'F.instr("name", " ")',
    "split": 'F.split("name", " ")',
    "replace": 'F.replace("name", F.lit("-"), F.lit(" "))',
    "extract": 'F.regexp_extract("name", "([a-z]+)", 1)',
    "findall": 'F.regexp_extract_all("name", F.lit("[a-z]+"), 0)',
    "match": 'F.col("name").rlike("^[a-z]")',
    "fullmatch": r'F.col("name").rlike(r"^[a-z]+\z")',
    "cat": 'F.concat("name", F.lit(" "), "name")',
    "join": 'F.array_join(F.split("name", " "), "-")',
    "zfill": 'F.lpad("name", 8, "0")',
    "rjust": 'F.lpad("name", 8, " ")',
    "ljust": 'F.rpad("name", 8, " ")',
    "translate": 'F.translate("name", "ab", "xy")',
    "encode": 'F.encode("name", "UTF-8")',
    "normalize": 'normalize("name", "NFC")',
    "isna": 'F.col("name").isNull()',
    "isnull": 'F.col("name").isNull()',
    "notna": 'F.col("name").isNotNull()',
    "notnull": 'F.col("name").isNotNull()',
    "fillna": 'F.coalesce("name", F.lit(""))',
    "where": 'F.when(F.col("name") != "", F.col("name"))',
    "map": 'F.when(F.col("name") == "Bob", "Robert").otherwise(F.col("name"))',
    "apply": 'F.lower("name")',
    "rename": 'F.col("name").alias("customer")',
    "value_counts": 'df.groupBy("name").count()',
    "unique": 'df.select("name").distinct()',
    "nunique": 'df.select(F.count_distinct("name"))',
    "sort_values": 'df.orderBy("name")',
}
# Keyed by the name of an attribute of a pandas DataFrame, or of the result of its `groupby`.
DATAFRAME_SPELLINGS = {
    "merge": 'df.join(other, "name", "left")',
    "assign": 'df.withColumn("key", F.lower("name"))',
    "apply": 'df.withColumn("key", F.lower("name"))',
    "map": 'df.withColumn("name", F.lower("name"))',
    "rename": 'df.withColumnRenamed("name", "customer")',
    "astype": 'df.withColumn("id", F.col("id").cast("string"))',
    "loc": 'df.filter(F.col("id") > 1).select("name")',
    "iloc": 'df.orderBy("id").limit(3)',
    "query": 'df.filter("id > 1")',
    "isna": 'df.filter(F.col("name").isNull())',
    "notna": 'df.filter(F.col("name").isNotNull())',
    "sort_values": 'df.orderBy("name")',
    "value_counts": 'df.groupBy("name").count()',
    "size": 'df.groupBy("name").count()',
    "duplicated": 'df.groupBy("name").count().filter("count > 1")',
    "nunique": 'df.select(F.count_distinct("name"))',
    "explode": 'df.select(F.explode(F.split("name", " ")))',
    "shape": "df.count()",
}
# Methods that PySpark has too, with other parameters.
ARGUMENT_SPELLINGS = {
    "astype": 'F.col("id").cast("string")',
    "drop_duplicates": 'df.dropDuplicates(["name"])',
    "drop": 'df.drop("name")',
}
# Keyed by a pattern of the TypeError that Python or pandas raises.
OPERATOR_SPELLINGS = {
    "'DataFrame' object does not support item assignment": DATAFRAME_SPELLINGS["assign"],
    "object of type 'DataFrame' has no len": "df.count()",
    "object of type 'Column' has no len": 'F.length("name")',
    "'GroupedData' object is not subscriptable": 'df.groupBy("name").agg(F.min("id"))',
    "Can only merge Series or DataFrame objects.*pyspark": DATAFRAME_SPELLINGS["merge"],
}
_POSITION_NOTE = "Spark counts positions from 1."
_FUNCTION_NOTE = "Use Spark's own functions where you can. `F.udf` wraps a Python function."
_NOTES = {
    "slice": f"{_POSITION_NOTE} The last argument is a length.",
    "find": _POSITION_NOTE,
    "replace": "For a regular expression, use `F.regexp_replace`.",
    "apply": _FUNCTION_NOTE,
    "map": _FUNCTION_NOTE,
    "normalize": "Import `normalize` from `sparknames`.",
    "drop_duplicates": "Spark may keep any one of the duplicate rows.",
}
_MISSING_ATTRIBUTE = re.compile(
    r"(?:ATTRIBUTE_NOT_SUPPORTED\] Attribute `|'GroupedData' object has no attribute ')(\w+)"
)
_INDEX_ATTRIBUTES = ("index", "reset_index", "set_index", "sort_index")
_STR_ACCESSOR_TIP = (
    'A Column has no `.str`. In PySpark, write `F.col("name").contains("a")` for '
    '`.str.contains("a")`, and `F.substring("name", 1, 3)` for `.str[0:3]`.'
)
_UNKNOWN_METHOD_TIP = (
    "A Column does not have the method that you called. "
    'Most string operations are functions in PySpark, such as `F.lower("name")`.'
)


def _get_attribute_chain(error: BaseException) -> list[str]:
    """Return the attribute names in the expression that raised `error`, outside of PySpark.

    For `name.str.lower()` they are "str" and "lower". The error cannot name the method, because
    a Column returns a Column for every attribute. Bytecode is available even if source is not.
    """
    location = None
    entry = error.__traceback__
    while entry:
        if entry.tb_frame.f_globals.get("__name__", "").split(".")[0] not in ("pyspark", "py4j"):
            location = entry
        entry = entry.tb_next
    if location is None:
        return []
    instructions = [
        (instruction, (positions.lineno, positions.col_offset))
        for instruction in dis.get_instructions(location.tb_frame.f_code)
        if instruction.offset <= location.tb_lasti and (positions := instruction.positions)
    ]
    # The attribute accesses of a chain start at the same position as its call. Arguments do not.
    return [
        instruction.argval
        for instruction, start in instructions
        if instruction.opname == "LOAD_ATTR" and start == instructions[-1][1]
    ]


def _format_tip(cause: str, spelling: str, name: str = "") -> str:
    return f"{cause} In PySpark, write for example `{spelling}`. {_NOTES.get(name, '')}".strip()


def _get_missing_attribute_tip(message: str) -> str:
    match = _MISSING_ATTRIBUTE.search(message)
    name = match[1] if match else ""
    if name in _INDEX_ATTRIBUTES:
        return f"A Spark DataFrame has no index. Remove `.{name}`, and use an ordinary column."
    if name in DATAFRAME_SPELLINGS:
        return _format_tip(f"`.{name}` belongs to pandas.", DATAFRAME_SPELLINGS[name], name)
    return ""


def get_pandas_tip(error: BaseException) -> str:
    """Return the PySpark spelling of the pandas idiom that raised `error`, or the empty string."""
    message = str(error)
    if isinstance(error, AttributeError):
        return _get_missing_attribute_tip(message)
    if "INVALID_EXTRACT_BASE_FIELD_TYPE" in message:
        return f"Spark reads `.x` or `[x]` after a Column as a field of it. {_STR_ACCESSOR_TIP}"
    if not isinstance(error, TypeError) and "UNSUPPORTED_DATATYPE" not in message:
        return ""
    for pattern, spelling in OPERATOR_SPELLINGS.items():
        if re.match(pattern, message):
            return _format_tip("This syntax does not work on Spark's objects.", spelling)
    attribute_chain = _get_attribute_chain(error)
    name = attribute_chain[-1] if attribute_chain else ""
    if message == "'Column' object is not callable":
        if name not in COLUMN_SPELLINGS:
            return _UNKNOWN_METHOD_TIP
        return _format_tip(f"A Column has no method `{name}`.", COLUMN_SPELLINGS[name], name)
    is_from_spark = type(error).__module__.startswith("pyspark")
    if not is_from_spark and not re.match(
        r"(Column|DataFrame)\.\w+\(\) got an unexpected", message
    ):
        return ""
    if name in ARGUMENT_SPELLINGS:
        cause = f"Spark's `{name}` does not take the same arguments as the pandas method."
        return _format_tip(cause, ARGUMENT_SPELLINGS[name], name)
    return _STR_ACCESSOR_TIP if "str" in attribute_chain else ""
