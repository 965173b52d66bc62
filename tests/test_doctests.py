"""Run the package's doctests, with `spark`, `F` and the public names in scope."""

import doctest
import inspect
import pkgutil
from importlib import import_module

import pytest
from pyspark.sql import functions as F

import sparknames
from sparknames import course, files

MODULES = [
    import_module(module.name)
    for module in pkgutil.walk_packages(sparknames.__path__, "sparknames.")
    if not module.name.endswith("__main__")
]
DOCTESTS = [
    test for module in MODULES for test in doctest.DocTestFinder().find(module) if test.examples
]


@pytest.mark.parametrize("test", DOCTESTS, ids=lambda test: test.name)
def test_doctest_passes(test, lesson_spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    public_names = {name: getattr(sparknames, name) for name in sparknames.__all__}
    test.globs = {**public_names, "spark": lesson_spark, "F": F, **test.globs}
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed


def test_every_public_function_has_a_doctest():
    public_objects = [
        getattr(package, name) for package in (sparknames, files) for name in package.__all__
    ]
    functions = [*filter(inspect.isfunction, public_objects), course.load, course.reveal]
    missing_doctests = {
        function.__name__ for function in functions if ">>>" not in function.__doc__
    }
    assert missing_doctests == {"stop_spark"}  # Its doctest would stop the shared session.
