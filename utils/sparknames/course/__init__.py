"""The API that the lesson notebooks import: datasets, display helpers and exercises."""

import sys

from sparknames.errors import SetupError

# The library also installs on older Pythons, which cannot parse the modules below.
if sys.version_info < (3, 14):
    raise SetupError(
        f"The lessons need Python 3.14 or later, and this is {sys.version.split()[0]}.\n"
        "Run `python run.py` in the course's directory, which installs Python 3.15."
    )

from sparknames.course.datasets import load
from sparknames.course.lesson import start_lesson
from sparknames.course.setup_check import check_setup
from sparknames.course.sql_magic import enable_sql_cells
from sparknames.course.ui.display import reveal

__all__ = ["check_setup", "enable_sql_cells", "load", "reveal", "start_lesson"]
