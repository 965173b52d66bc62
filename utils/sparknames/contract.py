"""Record how stored keys were computed, and check that a session computes the same keys."""

import json
from dataclasses import asdict, dataclass, fields
from os import PathLike
from pathlib import Path

from pyspark.sql import SparkSession

from sparknames.backends import jvm, udf
from sparknames.errors import UserFacingError
from sparknames.functions import get_route
from sparknames.keys.rules import FORMS, KEYS, RULES_VERSIONS
from sparknames.runtime.atomic_write import resolve_symlink, write_bytes_atomically

FORMAT_VERSION = 1


class ContractError(UserFacingError, ValueError):
    """The policy, JSON text or path of a contract is invalid."""


@dataclass(frozen=True, repr=False)
class ContractCheckResult:
    """The result of `Contract.check`.

    `reasons` lists the differences that require a rebuild, and `notes` those that do not.
    """

    reasons: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def rebuild(self) -> bool:
        return bool(self.reasons)

    def __bool__(self) -> bool:
        """Return True if the stored keys are valid, for use in `assert contract.check(spark)`."""
        return not self.rebuild

    def __repr__(self) -> str:
        verdict = "Rebuild the stored keys." if self.rebuild else "The stored keys are still good."
        return "\n".join([verdict, *(f"- {line}" for line in self.reasons + self.notes)])


@dataclass(frozen=True)
class Contract:
    """The normalization form or key that was applied, and the versions that computed it.

    `rules_version` is None for a normalization form, which Unicode alone defines. `icu_version` is
    None on the Python route. A version that a Spark Connect server does not report is also None.

    >>> stored = Contract.of(spark, "match_key").to_json()
    >>> Contract.from_json(stored).check(spark)
    The stored keys are still good.
    """

    policy: str
    rules_version: int | None
    route: str
    spark_version: str
    icu_version: str | None
    unicode_version: str | None

    @classmethod
    def of(cls, spark: SparkSession, policy: str) -> "Contract":
        """Return the contract for `policy`, a normalization form or key name, in `spark`."""
        if policy not in KEYS:
            if not isinstance(policy, str) or policy.upper() not in FORMS:
                raise ContractError(
                    f"The policy must be one of {', '.join([*FORMS, *KEYS])}, not {policy!r}."
                )
            policy = policy.upper()
        selected_route = get_route(spark, policy if policy in KEYS else "normalize")
        icu_version = unicode_version = None
        if selected_route == "python":
            unicode_version = udf.get_unicode_version(spark)
        elif jvm.is_classic(spark):
            jvm_versions = jvm.get_versions()
            icu_version, unicode_version = jvm_versions["icu"], jvm_versions["unicode"]
        return cls(
            policy,
            RULES_VERSIONS.get(policy),
            selected_route,
            spark.version,
            icu_version,
            unicode_version,
        )

    def check(self, spark: SparkSession) -> ContractCheckResult:
        """Check whether values stored under this contract are comparable with those of `spark`."""
        current = Contract.of(spark, self.policy)
        # If either Unicode version is unknown, only the same Spark version and route guarantee the
        # same results.
        has_unicode_versions = self.unicode_version and current.unicode_version
        same_engine = (self.spark_version, self.route) == (current.spark_version, current.route)
        comparisons = [
            ("Key rules", self.rules_version, current.rules_version, True),
            (
                "Unicode",
                self.unicode_version,
                current.unicode_version,
                has_unicode_versions or not same_engine,
            ),
            ("Spark", self.spark_version, current.spark_version, not has_unicode_versions),
            ("ICU", self.icu_version, current.icu_version, False),
            ("Route", self.route, current.route, False),
        ]
        changes = [
            (
                f"{name}: {stored_value or 'none'} then, {current_value or 'none'} now.",
                requires_rebuild,
            )
            for name, stored_value, current_value, requires_rebuild in comparisons
            if stored_value != current_value
        ]
        return ContractCheckResult(
            reasons=tuple(line for line, requires_rebuild in changes if requires_rebuild),
            notes=tuple(line for line, requires_rebuild in changes if not requires_rebuild),
        )

    def to_json(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}, indent=2)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Contract":
        try:
            stored = json.loads(text)
        except ValueError as error:
            raise ContractError(f"This contract is not valid JSON: {error}") from None
        if not isinstance(stored, dict) or "format_version" not in stored:
            raise ContractError("This JSON is not a contract: it has no format_version.")
        if stored["format_version"] != FORMAT_VERSION:
            raise ContractError(
                f"This contract has format_version {stored['format_version']!r}, and this release "
                f"reads {FORMAT_VERSION}. Upgrade sparknames."
            )
        for field in fields(cls):
            if not isinstance(stored.get(field.name, ...), field.type):  # type: ignore[arg-type]
                raise ContractError(f"This contract's {field.name} is missing or of a wrong type.")
        return cls(**{field.name: stored[field.name] for field in fields(cls)})

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write the contract to `path`. Replacing different content requires `overwrite=True`."""
        target, content = Path(path).expanduser(), (self.to_json() + "\n").encode()
        try:
            if not overwrite and target.exists() and target.read_bytes() != content:
                raise ContractError(
                    f"{target.name} exists, and is not this contract. "
                    "Choose another name, or pass overwrite=True."
                )
            write_bytes_atomically(resolve_symlink(target), content)
        except OSError as error:
            raise ContractError(f"{target}: {error.strerror}. Choose another path.") from None

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Contract":
        return cls.from_json(Path(path).expanduser().read_bytes())
