"""Lesson 00's setup check: runs the checks of `sparknames doctor`, with details only on failure."""

from importlib.metadata import version
from pathlib import Path

from jupyter_core.paths import jupyter_path

from sparknames.errors import SetupError
from sparknames.runtime.diagnostics import SPARK_CHECKS, DiagnosticCheck, run_checks


def check_widgets() -> str:
    directories = jupyter_path("labextensions")
    for extension in ("@jupyter-widgets/jupyterlab-manager", "anywidget"):
        if not any(
            Path(directory, extension, "package.json").is_file() for directory in directories
        ):
            raise SetupError(
                f"JupyterLab lacks the extension {extension}.\n"
                "Run: pip install --force-reinstall --no-deps jupyterlab_widgets anywidget"
            )
    return f"ipywidgets {version('ipywidgets')}, with its JupyterLab extension"


def check_setup() -> None:
    """Run the checks of `sparknames doctor` in this kernel, and print them all if one fails."""
    results = list(run_checks([*SPARK_CHECKS, DiagnosticCheck("Widgets", check_widgets)]))
    if any(result.status == "FAIL" for result in results):
        print("Something needs fixing. Look for FAIL below.\n", *results, sep="\n")
    else:
        print("All set: the checks of Python, Java, Spark, its workers and the widgets passed.")
