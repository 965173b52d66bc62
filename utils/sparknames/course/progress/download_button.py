"""The button that downloads a learner's progress file."""

from sparknames.course.progress import progress_file
from sparknames.course.progress.store import Progress
from sparknames.course.ui.panel import Output, Panel
from sparknames.course.ui.transfer import DownloadForm


def create_download_button(progress: Progress) -> Panel:
    def create_file(entered_name: str) -> tuple[str, bytes]:
        # An unedited text box must not overwrite a name saved later from another form.
        if entered_name != form.text:
            progress.add_event(None, "name", value=progress_file.sanitize_text(entered_name))
        form.text = progress.get_latest_value("name")
        return progress_file.export_progress(progress)

    form = DownloadForm("Download my progress", error_output := Output(), create_file)
    form.prompt, form.text = (
        "Name for your instructor (optional)",
        progress.get_latest_value("name"),
    )
    return Panel("Run this cell for the button that downloads your progress.", [form, error_output])
