"""Parse the version strings of Spark, Java and Unicode."""

import re


def parse_version(version: str) -> tuple[int, ...]:
    """Return the leading numeric components of `version`.

    >>> parse_version("4.3.0.dev1")
    (4, 3, 0)
    """
    match = re.match(r"\d+(\.\d+)*", version)
    return tuple(map(int, match.group().split("."))) if match else ()
