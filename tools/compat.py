"""Test the library on older releases of PySpark: python run.py compat [RELEASE...] [ARG...].

Each release gets an environment of its own, on the oldest Python that the library supports and
without the course's packages.
"""

import sys

from environments import ROOT, Environment

PYTHON_VERSION, JAVA_SPEC = "3.11", "openjdk=17"  # Every release below supports these.
REQUIREMENTS = {
    "3.5": ["pyspark[connect]==3.5.*", "numpy<2", "pandas<2.2", "pyarrow<17"],
    "4.0": ["pyspark[connect]==4.0.*"],
    "4.1": ["pyspark[connect]==4.1.*"],
    "4.2": ["pyspark[connect]==4.2.*"],
}
TESTS = [
    "tests/keys",
    "tests/backends",
    "tests/functions",
    "tests/auditing",
    "tests/linking",
    "tests/test_contract.py",
    "tests/test_docs.py",
]


def main(arguments: list[str]) -> int:
    releases = [argument for argument in arguments if argument in REQUIREMENTS] or list(
        REQUIREMENTS
    )
    # The project's default addopts require nbval, which these environments lack.
    pytest_command = ["-m", "pytest", *TESTS, "-o", "addopts=--import-mode=importlib -ra"]
    pytest_command += [argument for argument in arguments if argument not in releases]
    failed_releases = []
    for release in releases:
        print(f"\nPySpark {release}", flush=True)
        directory, requirements = (
            ROOT / f".venv-{release}",
            ["pytest", "faker", *REQUIREMENTS[release]],
        )
        if Environment(directory, PYTHON_VERSION, JAVA_SPEC, (), requirements).run(
            [pytest_command]
        ):
            failed_releases.append(release)
    print(
        f"Failed on PySpark {', '.join(failed_releases)}."
        if failed_releases
        else "Every release passed."
    )
    return len(failed_releases)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
