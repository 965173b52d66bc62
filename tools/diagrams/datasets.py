"""Read the course's data sets without Spark."""

import csv
from pathlib import Path

DATA_DIRECTORY = Path(__file__).resolve().parents[2] / "data"


def read_rows_by_id(dataset: str, id_column: str = "id") -> dict[int, dict[str, str]]:
    with (DATA_DIRECTORY / f"{dataset}.csv").open(encoding="utf-8", newline="") as file:
        return {int(row[id_column]): row for row in csv.DictReader(file)}


def read_customer_name(customer_id: int) -> str:
    return read_rows_by_id("customers")[customer_id]["name"]
