"""Set up the course in .venv/ if that is still needed, then run one command.

python run.py [OPTION...]         open JupyterLab where you stopped; see `lab --help`
python run.py progress            show how far you are; `--start-over [NN...]` clears that
python run.py report FOLDER       sum up the progress files that a class handed in
python run.py test [ARG...]       run the tests; arguments go to pytest
python run.py setup               only set up
python run.py doctor              check Python, Java, Spark and the widgets
python run.py lint                run ruff, mypy and import-linter
python run.py refresh [NN...]     run notebooks and save their outputs
python run.py screenshots         take the pictures of the widgets again
python run.py site [FOLDER]       build the reading copy in site/
python run.py benchmark [ARG...]  measure speed and memory
python run.py compat [X.Y...]     test the library on PySpark 3.5, 4.0, 4.1 and 4.2
"""

# This file parses on every Python version, so an old one prints a message, not a SyntaxError.
import os
import sys

# The body of the `lint-imports` script, because import-linter has no `python -m` entry point.
LINT_IMPORTS = "from importlinter.cli import lint_imports_command; lint_imports_command()"
COMMANDS = {
    "lab": [["-m", "sparknames.cli", "lab"]],
    "test": [["-m", "pytest"]],
    "progress": [["-m", "sparknames.cli", "progress"]],
    # -P keeps the working directory off sys.path, so a submitted Python file is never imported.
    "report": [["-P", "-m", "sparknames.cli", "report"]],
    "setup": [],
    "doctor": [["-m", "sparknames.cli", "doctor"]],
    "lint": [
        ["-m", "ruff", "check"],
        ["-m", "ruff", "format", "--check"],
        ["-m", "mypy"],
        ["-c", LINT_IMPORTS],
    ],
    "refresh": [["tools/refresh_outputs.py"]],
    "screenshots": [["tools/screenshots.py"]],
    "site": [["tools/build_site.py"]],
    "benchmark": [["-m", "benchmarks"]],
    "compat": [["tools/compat.py"]],
}
# The pyproject.toml extras that each command installs on first use. A learner needs none of them.
COMMAND_EXTRAS = {
    "test": ["test"],
    "lint": ["lint"],
    "screenshots": ["test"],
    "site": ["site"],
    "benchmark": ["benchmark"],
}

if __name__ == "__main__":
    if sys.version_info < (3, 8):  # noqa: UP036
        sys.exit("This Python is too old. Install Python 3.15, then run: python3 run.py")
    arguments = sys.argv[1:]
    if arguments[:1] in (["-h"], ["--help"], ["help"]):
        print(__doc__)
        sys.exit()
    command_name = arguments.pop(0) if arguments and not arguments[0].startswith("-") else "lab"
    if command_name not in COMMANDS:
        sys.exit("There is no command '" + command_name + "'.\n\n" + __doc__)

    sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), "tools"))
    from pathlib import Path

    from environments import ROOT, get_course_environment

    commands = [command + arguments for command in COMMANDS[command_name]]
    # The paths passed to `report` are relative to the user's working directory.
    working_directory = Path.cwd() if command_name == "report" else ROOT
    sys.exit(
        get_course_environment(COMMAND_EXTRAS.get(command_name, [])).run(
            commands, working_directory
        )
    )
