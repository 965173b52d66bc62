"""Derive wrong answers from a solution by mutating its syntax tree or its SQL.

A mutant is named after its mutation. If the mutation applies at several sites, the suffix `#2`
means the second occurrence, counting inner calls first, and no suffix means all occurrences.
"""

import ast
import re
from functools import partial

from sparknames.course.grading import ColumnExercise
from tests.course.lessons.pattern_mutations import is_pattern, mutate_pattern

FORMS = ["NFC", "NFD", "NFKC", "NFKD"]
JOIN_TYPES = ["inner", "left", "right", "full", "left_semi", "left_anti"]
KEY_FUNCTIONS = ["clean_name", "match_key", "loose_key"]
WRAPPER_TEMPLATES = {
    "trim": "F.trim({})",
    "lower": "F.lower({})",
    "NFC": "normalize({})",
    "NFKC": "normalize({}, 'NFKC')",
}
REMOVABLE_FUNCTIONS = {
    "trim",
    "lower",
    "upper",
    "normalize",
    "regexp_replace",
    "translate",
    "collate",
    *KEY_FUNCTIONS,
}
FUNCTION_REPLACEMENTS = {
    "lower": ["upper"],
    "upper": ["lower"],
    "trim": ["ltrim", "rtrim"],
    "length": ["octet_length"],
    "octet_length": ["length"],
    "min": ["max", "first"],
    "count_distinct": ["count"],
    "count": ["count_distinct"],
    "greatest": ["least"],
    "contains": ["startswith", "endswith", "__eq__"],
    "eqNullSafe": ["__eq__"],
    "isNull": ["isNotNull"],
    **{
        key: [replacement for replacement in KEY_FUNCTIONS if replacement != key]
        for key in KEY_FUNCTIONS
    },
}
COMPARISON_REPLACEMENTS = {
    ast.Eq: ("==", ["!=", "<=", ">="]),
    ast.NotEq: ("!=", ["==", ">", "<"]),
    ast.Gt: (">", [">=", "==", "!="]),
    ast.GtE: (">=", [">", "==", "!="]),
    ast.Lt: ("<", ["<=", "==", "!="]),
    ast.LtE: ("<=", ["<", "==", "!="]),
}


def get_called_name(node):
    """Return the name of the function or method that `node` calls."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", None) or getattr(function, "id", None)


def to_column_source(node):
    return f"F.col({node.value!r})" if isinstance(node, ast.Constant) else ast.unparse(node)


def format_call(node, *arguments):
    return f"{ast.unparse(node.func)}({', '.join(arguments)})"


def mutate_call(node):
    name, arguments = get_called_name(node), [*map(ast.unparse, node.args)]
    receiver_prefix = ast.unparse(node.func).removesuffix(name)
    if receiver_prefix == "unicodedata.":
        return
    if name == "count" and not arguments:  # The `count()` of grouped data, not `F.count`.
        yield (
            "distinct before count",
            ast.unparse(node).replace(".groupBy(", ".distinct().groupBy("),
        )
        return
    for replacement in FUNCTION_REPLACEMENTS.get(name, []):
        yield f"{name} to {replacement}", f"{receiver_prefix}{replacement}({', '.join(arguments)})"
    if name == "contains":
        yield "contains to rlike", f"F.rlike({receiver_prefix[:-1]}, F.lit({arguments[0]}))"
    if name in REMOVABLE_FUNCTIONS or name == "coalesce":
        yield f"drop {name}", to_column_source(node.args[0])
    if name in ("filter", "otherwise", "when", "distinct") and receiver_prefix != "F.":
        yield f"drop {name}", receiver_prefix[:-1]
    if name == "when" and receiver_prefix == "F.":
        yield "always", f"F.when(F.lit(True), {arguments[1]})"
    if (
        name in REMOVABLE_FUNCTIONS | {"substring"}
        and get_called_name(inner_call := node.args[0]) in REMOVABLE_FUNCTIONS
    ):
        first_argument, *other_arguments = map(ast.unparse, inner_call.args)
        yield (
            f"{name} before {get_called_name(inner_call)}",
            format_call(
                inner_call, format_call(node, first_argument, *arguments[1:]), *other_arguments
            ),
        )
    if name == "normalize" and len(arguments) == 1:
        for form in FORMS[1:]:
            yield f"NFC to {form}", format_call(node, *arguments, repr(form))
    if name == "join":
        join_type = node.args[2].value if arguments[2:] else "inner"
        for replacement in sorted(set(JOIN_TYPES) - {join_type}):
            yield (
                f"{join_type} to {replacement}",
                format_call(node, *arguments[:2], repr(replacement)),
            )


def mutate_constant(value, mutate_patterns):
    if value in FORMS:
        yield from ((f"{value} to {form}", repr(form)) for form in FORMS if form != value)
    elif type(value) is int:
        yield from (
            (f"{value} to {replacement}", repr(replacement))
            for replacement in (value - 1, value + 1)
        )
    elif type(value) is bool:
        yield f"{value} to {not value}", repr(not value)
    elif type(value) is float:
        for replacement in (round(value + delta, 3) for delta in (-0.05, -0.005, 0.005, 0.05)):
            yield f"{value} to {replacement}", repr(replacement)
    elif isinstance(value, str) and re.fullmatch("[A-Z]", value):
        for replacement in (chr(ord(value) - 1), chr(ord(value) + 1), f"{value}a"):
            yield f"{value} to {replacement}", repr(replacement)
    elif isinstance(value, str) and is_pattern(value) and mutate_patterns:
        yield from ((name, repr(pattern)) for name, pattern in mutate_pattern(value))


def mutate_operator(node):
    match node:
        case ast.Compare(left, [operator], [right]) if type(operator) in COMPARISON_REPLACEMENTS:
            left, right = f"({ast.unparse(left)})", f"({ast.unparse(right)})"
            symbol, replacements = COMPARISON_REPLACEMENTS[type(operator)]
            yield from (
                (f"{symbol} to {replacement}", f"{left} {replacement} {right}")
                for replacement in replacements
            )
            for method in ["contains", "startswith", "endswith", "eqNullSafe"] * (symbol == "=="):
                yield f"== to {method}", f"{left}.{method}({right})"
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr(), right):
            yield from [
                ("left test only", ast.unparse(left)),
                ("right test only", ast.unparse(right)),
            ]
        case ast.UnaryOp(ast.Invert(), operand):
            yield "drop ~", ast.unparse(operand)


def wrap_input_column(node, input_columns):
    """Yield (name, source) with each of `WRAPPER_TEMPLATES` around a use of an input column."""
    is_reference = isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)
    is_input = is_reference and getattr(node, "attr", getattr(node, "id", None)) in input_columns
    first_argument = node.args[0] if isinstance(node, ast.Call) and node.args else None
    takes_input = (
        isinstance(first_argument, ast.Constant)
        and str(first_argument.value).strip("`") in input_columns
    )
    for name, template in WRAPPER_TEMPLATES.items():
        if is_input or (takes_input and get_called_name(node) == "col"):
            yield f"add {name}", template.format(ast.unparse(node))
        elif takes_input and get_called_name(node) not in ("alias", "withColumn"):
            other_arguments = map(ast.unparse, node.args[1:])
            yield (
                f"add {name}",
                format_call(node, template.format(ast.unparse(first_argument)), *other_arguments),
            )


def mutate_node(node, input_columns, mutate_patterns):
    yield from wrap_input_column(node, input_columns)
    yield from mutate_operator(node)
    if isinstance(node, ast.Call):
        yield from mutate_call(node)
    if isinstance(node, ast.Constant):
        yield from mutate_constant(node.value, mutate_patterns)


def mutate_python(source, input_columns, mutate_patterns, name, occurrence):
    """Apply the mutation `name` to `source` at `occurrence`, or everywhere if that is None.

    Return the mutated source, and the name of each applicable mutation once per occurrence.
    """
    applicable_names = []

    class MutationTransformer(ast.NodeTransformer):
        def visit(self, node):
            replacements = dict(
                mutate_node(self.generic_visit(node), input_columns, mutate_patterns)
            )
            applicable_names.extend(replacements)
            if name in replacements and occurrence in (None, applicable_names.count(name)):
                return ast.parse(replacements[name], mode="eval").body
            return node

    return ast.unparse(MutationTransformer().visit(ast.parse(source))), applicable_names


def build_sql_mutation_rules(input_columns):
    column_pattern = rf"(?<![\w'])((?:\w+\.)?(?:{'|'.join(input_columns)}))\b"
    operand_pattern = r"\w+\([^()]*\)|[\w.]+"
    rules = {"drop normalize": (r"normalize\(([^(),]*)[^()]*\)", r"\1")}
    for name, template in WRAPPER_TEMPLATES.items():
        rules[f"add {name}"] = (column_pattern, template.removeprefix("F.").format(r"\1"))
    for name in sorted(REMOVABLE_FUNCTIONS - {"normalize"}):
        rules[f"drop {name}"] = (rf"\b{name}\(", "(")
        rules[f"normalize before {name}"] = (
            rf"\bnormalize\({name}\((\w+)\)(.*?)\)",
            rf"{name}(normalize(\1\2))",
        )
        rules[f"{name} before normalize"] = (
            rf"\b{name}\(normalize\((\w+)(.*?)\)\)",
            rf"normalize({name}(\1)\2)",
        )
    for name, replacements in FUNCTION_REPLACEMENTS.items():
        rules |= {
            f"{name} to {replacement}": (rf"\b{name}\(", f"{replacement}(")
            for replacement in replacements
        }
    for form in FORMS:
        rules |= {
            f"{form} to {other_form}": (f"'{form}'", f"'{other_form}'")
            for other_form in FORMS
            if other_form != form
        }
    for name in ("contains", "startswith", "endswith", "equal_null"):
        rules[f"= to {name}"] = (f"({operand_pattern}) = ({operand_pattern})", rf"{name}(\1, \2)")
    for join_type in ("INNER", "LEFT", "RIGHT", "FULL"):
        rules[f"to {join_type} join"] = (
            r"(?:(?:INNER|LEFT|RIGHT|FULL) )?JOIN",
            f"{join_type} JOIN",
        )
    for delta in (-1, 1):
        rules[f"number {delta:+}"] = (r"\b\d+\b", rf"(\g<0> {delta:+})")
    return rules


def mutate_sql(text, input_columns, name, occurrence):
    """Like `mutate_python`, for the text of a SQL query or expression."""
    rules, result = build_sql_mutation_rules(input_columns), text
    matches_by_rule = {rule: [*re.finditer(pattern, text)] for rule, (pattern, _) in rules.items()}
    for match_number, match in reversed([*enumerate(matches_by_rule.get(name, []), start=1)]):
        if occurrence in (None, match_number):
            result = result[: match.start()] + match.expand(rules[name][1]) + result[match.end() :]
    return repr(result), [rule for rule, matches in matches_by_rule.items() for _ in matches]


def has_pattern(exercise):
    nodes = ast.walk(ast.parse(exercise.to_statements(exercise.solution)))
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    return any(isinstance(value, str) and is_pattern(value) for value in constants)


def generate_mutants(exercise, mutate_patterns):
    """Return the source of each mutant, keyed by name."""
    is_column = isinstance(exercise, ColumnExercise)
    tables = [exercise.input_table] if is_column else exercise.tables.values()
    input_columns = [
        name for table in tables for name, data_type in table.columns if data_type == "string"
    ]
    source = exercise.to_statements(exercise.solution)
    if "F.udf" in source:  # Inside a UDF, the input is a Python string and not a Column.
        input_columns = []
    value = getattr(ast.parse(source).body[-1], "value", None)
    if isinstance(value, ast.Constant):
        mutate = partial(mutate_sql, value.value, input_columns)
    else:
        mutate = partial(mutate_python, source, input_columns, mutate_patterns)
    original, applicable_names = mutate(None, None)
    names_by_source = {original: None}
    for name in dict.fromkeys(applicable_names):
        names_by_source.setdefault(mutate(name, None)[0], name)
        # Skip single occurrences of a wrapper: the mutant with all occurrences covers them.
        for occurrence in range(
            1,
            1
            if name.removeprefix("add ") in WRAPPER_TEMPLATES
            else applicable_names.count(name) + 1,
        ):
            names_by_source.setdefault(mutate(name, occurrence)[0], f"{name} #{occurrence}")
    return {name: code for code, name in names_by_source.items() if name}
