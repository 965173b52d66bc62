"""The base class of the workbench's panels, and their shared dropdown and paging helpers."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from typing import Any

import ipywidgets

from sparknames.course.ui.controls import Dropdown, create_button
from sparknames.course.ui.markup import render_copyable_code, render_note
from sparknames.course.ui.panel import Output, create_framed_panel, create_row, set_visible
from sparknames.course.ui.templating import Html, render_html
from sparknames.course.workbench.decision_views import (
    render_history,
    render_store_error,
    render_unmigrated,
)
from sparknames.course.workbench.job import NoOpenFileError, WorkbenchJob
from sparknames.course.workbench.runner import RunnerPausedError

_CSS = Html(files(__package__).joinpath("workbench.css").read_text(encoding="utf-8"))


class JobPanel:
    """A panel that always shows `controls`, and shows `results` if `render_results` succeeds.

    The constructor appends the panel to `panels`, which are all refreshed when one changes the job.
    After a decision, and for large files, a panel runs Spark only when `run_button` is clicked.
    """

    title = ""
    run_label = "Update"
    shows_history = False  # Whether the panel reports which earlier decisions were kept.

    def __init__(self, job: WorkbenchJob, panels: list[JobPanel]) -> None:
        self.job, self._panels = job, panels
        self.controls, self.results = ipywidgets.VBox(), ipywidgets.VBox()
        self.error_output, self.code_output = Output(), Output()
        self.store_error_output, self.history_output = Output(), Output()
        self.retry_button = create_button("Try again", self.create_handler(job.retry_store))
        self.encoding_buttons = ipywidgets.VBox().add_class("sn-encoding-buttons")
        self.progress_bar = ipywidgets.FloatProgress(max=1, layout={"visibility": "hidden"})
        self.run_button = create_button(self.run_label, self.create_handler(self._run_pipeline))
        self.script, self._are_observers_muted = "", False
        heading = ipywidgets.HTML(
            render_html(t'<style>{_CSS}</style><b class="sn-heading">{self.title}</b>')
        )
        children = [
            create_row(heading, self.progress_bar),
            self.controls,
            self.store_error_output,
            create_row(self.retry_button),
        ]
        children += [
            self.error_output,
            self.history_output,
            create_row(self.run_button),
            self.encoding_buttons,
            self.results,
        ]
        children += [self.code_output]
        self.panel = create_framed_panel(self.title, children).add_class("sn-workbench")
        self.build_widgets()
        panels.append(self)
        self.refresh_output(job.is_large)

    def __repr__(self) -> str:
        return repr(self.panel)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return self.panel._repr_mimebundle_(**options)

    def build_widgets(self) -> None:
        """Fill `controls` and `results` with widgets."""
        raise NotImplementedError

    def render_results(self) -> None:
        """Set `script` first, so that it is shown while paused, then update the result widgets."""
        raise NotImplementedError

    def render_history(self) -> Html:
        return render_history(self.job.get_decisions()) + render_unmigrated(self.job.store)

    def refresh_output(self, is_paused: bool = True) -> None:
        self.script = ""
        is_rendered = False
        needs_spark = False
        self.job.runner.is_paused = is_paused
        self.error_output.show("")
        history = Html()
        with self.error_output.capture_errors(), self.mute_observers():
            try:
                if self.shows_history and self.job.store.is_loaded:
                    with contextlib.suppress(NoOpenFileError):
                        history = self.render_history()
                self.render_results()
                is_rendered = True
            except NoOpenFileError as error:
                self.error_output.show(render_note(str(error)))
            except RunnerPausedError:
                needs_spark = True
            finally:
                self.job.runner.is_paused = False
        self.history_output.show(history)
        self.store_error_output.show(store_error := render_store_error(self.job.store))
        set_visible(self.retry_button, bool(store_error))
        set_visible(self.run_button, needs_spark)
        set_visible(self.results, is_rendered)
        self.code_output.show(
            self.script and render_copyable_code("The PySpark that it runs", self.script)
        )

    def create_handler(
        self, action: Callable[[], object], run_spark: bool = True
    ) -> Callable[..., None]:
        """Return an observer that runs `action` and then refreshes every panel.

        If `run_spark` is false or the job is large, the refresh uses cached results only.
        """

        def handle_event(*_: object) -> None:
            if self._are_observers_muted:
                return
            self.job.runner.on_progress = self.show_progress
            with self.error_output.capture_errors():
                try:
                    action()
                finally:
                    # Refresh while paused first, to hide stale results before Spark starts.
                    for is_paused in (
                        (True, False) if run_spark and not self.job.is_large else (True,)
                    ):
                        for panel in self._panels:
                            panel.refresh_output(is_paused)
                    self.job.runner.on_progress = lambda *_: None
                    self.progress_bar.layout.visibility = "hidden"

        return handle_event

    def _run_pipeline(self) -> None:
        with self.mute_observers():
            self.render_results()

    def show_progress(self, activity: str, fraction: float) -> None:
        self.progress_bar.description, self.progress_bar.value = activity, fraction
        self.progress_bar.layout.visibility = "visible"

    @contextlib.contextmanager
    def mute_observers(self) -> Iterator[None]:
        """Disable this panel's handlers, so that code can set controls without triggering them."""
        was_muted, self._are_observers_muted = self._are_observers_muted, True
        try:
            yield
        finally:
            self._are_observers_muted = was_muted


def set_menu_options(menu: Dropdown, options: Sequence[tuple[str, Any]]) -> None:
    """Set the options of `menu` and select the first one, unless the options are unchanged."""
    if list(menu.options) != list(options):
        menu.options = options
        menu.index = 0


class Pager(ipywidgets.HBox):
    """Previous and Next buttons and a page number, for a table that `panel` renders."""

    def __init__(self, panel: JobPanel, page_size: int) -> None:
        self._page_size = page_size
        self.page_number = ipywidgets.BoundedIntText(1, min=1, max=1, description="Page")
        self.page_number.add_class("sn-number").observe(
            panel.create_handler(lambda: None, run_spark=False), "value"
        )
        self._page_count_label = ipywidgets.Label()
        previous_button = create_button("Previous", lambda: self._change_page(-1))
        next_button = create_button("Next", lambda: self._change_page(1))
        super().__init__([previous_button, self.page_number, self._page_count_label, next_button])
        self.add_class("sn-pager")

    def get_page_slice(self, row_count: int) -> slice:
        """Update the page count for `row_count` rows, and return the current page's slice."""
        self.page_number.max = page_count = max(1, -(-row_count // self._page_size))
        self._page_count_label.value = f"of {page_count:,}"
        set_visible(self, page_count > 1)
        return slice(
            (self.page_number.value - 1) * self._page_size, self.page_number.value * self._page_size
        )

    def _change_page(self, delta: int) -> None:
        self.page_number.value += delta
