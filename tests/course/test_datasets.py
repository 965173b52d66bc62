import pytest

from sparknames.course import datasets
from sparknames.errors import UserFacingError


def test_rows_preserve_spaces_and_nulls():
    rows = datasets.read_rows("first_customers")
    assert [row.name for row in rows] == [
        " Alice Smith  ",
        "BOB JONES",
        "Charlie",
        " diana prince  ",
    ]
    assert (rows[2].id, rows[2].comment) == (3, None)


@pytest.mark.parametrize("name", ["customers", "orders"])
def test_loaded_dataframe_equals_csv_rows(spark, name):
    assert datasets.load(name).collect() == datasets.read_rows(name)


def test_unknown_dataset_error_lists_available_names():
    with pytest.raises(UserFacingError, match="first_customers"):
        datasets.read_rows("../customer")
