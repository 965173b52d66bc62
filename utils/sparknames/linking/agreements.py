"""Compare the evidence of the two records of a pair."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import add, or_

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from sparknames.backends.columns import split_codegen_method
from sparknames.linking.evidence import AGREES, DIFFERS, NEAR, Evidence, compare_values

_NEAR_VALUE_PENALTY = 5.0
# The more often a person's value changes, the less a difference weighs.
_DIFFERENCE_WEIGHTS = {"date": -4.0, "email": -2.5, "phone": -2.5, "postcode": -1.5, "text": -1.5}


def any_of(conditions: Iterable[Column]) -> Column:
    """Return whether any of `conditions` is true. NULL counts as false."""
    return F.coalesce(reduce(or_, conditions, F.lit(False)), F.lit(False))


class Agreements:
    """Builds one column per evidence column, AGREES, NEAR, DIFFERS or NULL, and reads them."""

    def __init__(self, evidence: Sequence[Evidence]) -> None:
        self.evidence = evidence
        self.columns = [f"agreement_{index}" for index in range(len(evidence))]

    def add_columns(self, pairs: DataFrame) -> DataFrame:
        for index, item in enumerate(self.evidence):
            values = F.col("left_values")[index], F.col("right_values")[index]
            agreement = split_codegen_method(compare_values(*values, item.kind))
            pairs = pairs.withColumn(self.columns[index], agreement)
        return pairs

    def list_indexes(self, *kinds: str) -> list[int]:
        """Return the indexes of the evidence of `kinds`, or of all evidence if none is given."""
        return [
            index for index, item in enumerate(self.evidence) if item.kind in kinds or not kinds
        ]

    def has(self, agreements: Sequence[str], *kinds: str) -> Column:
        """Return whether any evidence of `kinds` has one of `agreements`."""
        return any_of(
            F.col(self.columns[index]).isin(*agreements) for index in self.list_indexes(*kinds)
        )

    def get_value_weight(self, index: int) -> Column:
        return F.least(F.col("left_value_weights")[index], F.col("right_value_weights")[index])

    def sum_weights(self, *kinds: str) -> Column:
        weights = []
        for index in self.list_indexes(*kinds):
            agreement, weight = F.col(self.columns[index]), self.get_value_weight(index)
            weights.append(
                F.when(agreement == AGREES, weight)
                .when(agreement == NEAR, F.greatest(weight - _NEAR_VALUE_PENALTY, F.lit(0.0)))
                .when(agreement == DIFFERS, _DIFFERENCE_WEIGHTS[self.evidence[index].kind])
                .otherwise(0.0)
            )
        return reduce(add, weights, F.lit(0.0))

    def describe_columns(self) -> list[Column]:
        """Return a phrase for each evidence column, or NULL where a side has no value."""
        return [
            F.concat(F.lit(f"{item.label} "), F.replace(column, F.lit(NEAR), F.lit("is similar")))
            for item, column in zip(self.evidence, self.columns, strict=True)
        ]
