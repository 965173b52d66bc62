"""Run the Python snippets that solutions, mistakes and predictions are written in."""

import ast
from textwrap import dedent
from typing import Any

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

import sparknames
from sparknames.course.datasets import load


def dedent_snippet(text: str) -> str:
    return dedent(text).strip()


def is_expression(snippet: str) -> bool:
    statements = ast.parse(dedent_snippet(snippet)).body
    return len(statements) == 1 and isinstance(statements[0], ast.Expr)


def evaluate_snippets(spark: SparkSession, *snippets: str) -> Any:
    """Run `snippets` in order, with `F`, `spark`, `load` and the library's names in scope.

    The last statement must be an expression, whose value is returned. Only the course's own source
    is evaluated here: a learner's answer is passed to the grader as an object.
    """
    module = ast.parse("\n".join(map(dedent_snippet, snippets)))
    *statements, last_statement = module.body
    if not isinstance(last_statement, ast.Expr):
        raise ValueError(
            f"snippets must end with an expression; got {type(last_statement).__name__}"
        )
    referenced_names = {node.id for node in ast.walk(module) if isinstance(node, ast.Name)}
    scope = {
        name: getattr(sparknames, name) for name in referenced_names if hasattr(sparknames, name)
    }
    scope |= {"F": F, "spark": spark, "load": load}
    exec(compile(ast.Module(statements, []), "<lesson>", "exec"), scope)
    return eval(compile(ast.Expression(last_statement.value), "<lesson>", "eval"), scope)
