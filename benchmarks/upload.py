"""Run lesson 10's workflow from upload to download, without its widgets."""

from pathlib import Path

from pyspark.sql import SparkSession

from sparknames.course.workbench import steps
from sparknames.course.workbench.directories import (
    CHUNK_BYTES,
    CourseDirectories,
    PartialUpload,
    read_chunk,
)
from sparknames.course.workbench.job import WorkbenchJob
from sparknames.files import Export


def upload_files(spark: SparkSession, course_directory: Path, *input_paths: Path) -> WorkbenchJob:
    """Upload one or two files in chunks to the existing `course_directory`, and open them."""
    job = WorkbenchJob(lambda: spark, CourseDirectories(course_directory))
    for role, input_path in zip(("first", "second"), input_paths, strict=False):
        size = input_path.stat().st_size
        upload = PartialUpload(job.directories, input_path.name, size)
        for offset in range(0, max(size, 1), CHUNK_BYTES):
            if path := upload.append_chunk(offset, read_chunk(input_path, offset)):
                job.open_file(path, role)
    return job


def run_upload_to_download(
    spark: SparkSession, input_path: Path, course_directory: Path, extension: str = "xlsx"
) -> Export:
    """Run the kernel's work for one file: upload, audit, link, decide, export and download."""
    job = upload_files(spark, course_directory, input_path)
    job.runner.collect_result(
        steps.build_audit_step(job.get_file(), job.build_load_step(job.get_file())), "first_audit"
    )
    review = job.get_review()
    review.decisions.record_decisions(dict.fromkeys(list(review.proposed["review"])[:1], "yes"))
    export = job.export_result(extension)
    for offset in range(0, export.path.stat().st_size, CHUNK_BYTES):
        read_chunk(export.path, offset)
    return export
