"""Start and finish the quick start, which has no exercises."""

from pyspark.sql import SparkSession

from sparknames.course import memory
from sparknames.course.lessons import QUICK_START_NUMBER
from sparknames.course.paths import find_learner_directory
from sparknames.course.progress.routes import render_routes
from sparknames.course.progress.store import get_shared_progress
from sparknames.course.sql_magic import enable_sql_cells
from sparknames.course.ui.display import get_ipython_shell, render_paragraph, show_output
from sparknames.course.ui.short_errors import load_ipython_extension


def start_quick_start() -> SparkSession:
    """Start Spark with settings that suit the learner's own files, and return the session."""
    if shell := get_ipython_shell():
        load_ipython_extension(shell)
    enable_sql_cells()
    spark = memory.start_lesson_session(small_data=False)
    get_shared_progress(find_learner_directory()).add_event(QUICK_START_NUMBER, "opened")
    show_output(render_paragraph("", lead="Spark is ready."))
    return spark


def finish_quick_start() -> None:
    """Record that the quick start is finished, and show the progress on each route."""
    progress = get_shared_progress(find_learner_directory())
    progress.add_event(QUICK_START_NUMBER, "finished")
    show_output(render_routes(progress.read_events()))
    if progress.notice:
        show_output(render_paragraph(progress.notice, lead="Note."))
