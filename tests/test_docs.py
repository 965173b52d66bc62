import doctest

import pytest

import sparknames
from tests.support import ROOT

REFERENCE_PAGE = ROOT / "docs" / "reference.md"


@pytest.mark.parametrize(
    "page", [REFERENCE_PAGE, REFERENCE_PAGE.with_name("linking.md")], ids=lambda page: page.stem
)
def test_documentation_examples_pass(small_data_spark, page):
    doctest_results = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert doctest_results.attempted and not doctest_results.failed


def test_reference_lists_every_public_name():
    text = REFERENCE_PAGE.read_text(encoding="utf-8")
    assert not [name for name in sparknames.__all__ if f"`{name}" not in text]
