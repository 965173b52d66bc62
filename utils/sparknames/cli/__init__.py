"""The `sparknames` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from sparknames.cli.doctor import get_course_setup_error, run_doctor
from sparknames.errors import UserFacingError
from sparknames.runtime import startup_cache
from sparknames.runtime.toolchain import build_spark_environment


def _parse_port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**16):
        raise argparse.ArgumentTypeError(f"a port is a number up to 65535, not {text}")
    return int(text)


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sparknames", description="Same Name, Different String: a course on text in PySpark."
    )
    subparsers = parser.add_subparsers(dest="command", required=True)
    lab_parser = subparsers.add_parser(
        "lab",
        help="make your copy of the course and open it in JupyterLab",
        description="Copy the course's missing files to DIR, and open the lesson that you are in.",
    )
    progress_parser = subparsers.add_parser("progress", help="show how far you are, or start over")
    for command_parser in (lab_parser, progress_parser):
        command_parser.add_argument(
            "directory",
            nargs="?",
            type=Path,
            metavar="DIR",
            help="default: this folder if it is a copy of the course, else ./sparknames-course",
        )
    progress_parser.add_argument(
        "--start-over",
        nargs="*",
        type=int,
        metavar="NN",
        help="clear the results of these lessons, or of all, and restore their notebooks",
    )
    lab_parser.add_argument(
        "--fresh", type=int, metavar="NN", help="restore this lesson, and keep your copy beside it"
    )
    lab_parser.add_argument("--port", type=_parse_port, help="default: 8888, or the next one free")
    lab_parser.add_argument(
        "--no-browser", action="store_true", help="only print JupyterLab's address"
    )
    lab_parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    report_parser = subparsers.add_parser(
        "report",
        help="turn your learners' progress files into one page and a CSV file",
        description="Read the progress files under FOLDER. Write report.html and report.csv there.",
    )
    report_parser.add_argument("directory", type=Path, metavar="FOLDER")
    subparsers.add_parser("doctor", help="check Python, Java, Spark and the widgets")
    subparsers.add_parser("prepare", help="build the cache that makes Spark start sooner")
    return parser


def _build_startup_cache() -> None:
    build_spark_environment()  # Raises SetupError if Java or Spark is missing.
    print("Rehearsing Spark's start, so that later ones are quicker.", flush=True)
    if not startup_cache.build_archive():
        print("The start-up cache could not be built. Spark starts without it, a little later.")


def _run_lab_command(options: argparse.Namespace) -> int:
    from sparknames.cli import lab, workspace
    from sparknames.cli.running_server import find_running_server
    from sparknames.course.progress.overview import get_resume_lesson
    from sparknames.course.progress.store import Progress

    course_directory = workspace.resolve_course_directory(options.directory)
    server = find_running_server(course_directory)
    open_notebooks = server.open_notebooks if server else ()
    messages = workspace.sync_course_files(course_directory, open_notebooks)
    if options.fresh is not None:
        messages += workspace.restore_lessons(course_directory, [options.fresh], open_notebooks)
    progress = Progress(course_directory)
    lesson_number = get_resume_lesson(progress) if options.fresh is None else options.fresh
    messages += [progress.notice, f"Your copy of the course is in {course_directory.resolve()}"]
    print(*filter(None, messages), sep="\n", flush=True)
    if options.copy_only:
        return 0
    if server:
        return lab.open_running_server(server, lesson_number, browser=not options.no_browser)
    if startup_cache.get_archive_path().is_file():
        build_spark_environment()
    else:
        _build_startup_cache()
    print("Starting JupyterLab. Press Ctrl-C twice to stop it.", flush=True)
    return lab.open_lab(
        course_directory, lesson_number, port=options.port, browser=not options.no_browser
    )


def _run_progress_command(options: argparse.Namespace) -> int:
    from sparknames.cli import workspace
    from sparknames.cli.running_server import find_running_server
    from sparknames.course import lessons
    from sparknames.course.progress import overview
    from sparknames.course.progress.store import Progress

    course_directory = workspace.resolve_course_directory(options.directory)
    if not course_directory.is_dir():
        raise UserFacingError(
            f"There is no copy of the course in {course_directory.resolve()} yet."
        )
    progress = Progress(course_directory)
    if options.start_over is not None:
        lesson_numbers, server = (
            sorted(options.start_over or lessons.get_numbers()),
            find_running_server(course_directory),
        )
        print(
            *workspace.restore_lessons(
                course_directory, lesson_numbers, server.open_notebooks if server else ()
            ),
            sep="\n",
        )
        # The last event selects the lesson to resume, so the first lesson comes last.
        for lesson_number in reversed(lesson_numbers):
            progress.add_event(lesson_number, "started over")
        if not options.start_over:  # A full reset may be for a different learner.
            progress.add_event(lessons.QUICK_START_NUMBER, "started over")
            progress.add_event(None, "id")
            progress.add_event(None, "name")
    print(overview.render_course_overview(progress))
    if progress.notice:
        print(progress.notice, file=sys.stderr)
    return int(progress.has_unsaved_events)


def _run_report_command(options: argparse.Namespace) -> int:
    from sparknames.course.progress.instructor_report import write_report

    for line in write_report(options.directory):
        # File names may contain any character, and a pipe on Windows is not UTF-8.
        print(line.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    options = _build_parser().parse_args(arguments)
    try:
        if options.command == "doctor":
            return run_doctor()
        if options.command == "prepare":
            _build_startup_cache()
            return 0
        # The other commands import `sparknames.course`, which requires the [course] extra.
        if message := get_course_setup_error():
            raise UserFacingError(message)
        return {
            "lab": _run_lab_command,
            "progress": _run_progress_command,
            "report": _run_report_command,
        }[options.command](options)
    except (UserFacingError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
