"""The panel that shows one pair at a time, and records yes, no or undecided for it."""

from importlib.resources import files
from pathlib import Path

import anywidget
import ipywidgets
import traitlets

from sparknames.course.ui.controls import Dropdown, create_button
from sparknames.course.ui.markup import format_count, render_note, render_status
from sparknames.course.ui.panel import Output, create_row, set_visible
from sparknames.course.ui.templating import Html, render_html
from sparknames.course.workbench import views
from sparknames.course.workbench.calls import format_script
from sparknames.course.workbench.decision_views import render_import
from sparknames.course.workbench.decisions import Pair
from sparknames.course.workbench.evidence import pair_evidence
from sparknames.course.workbench.job_panel import JobPanel
from sparknames.course.workbench.review import PairReview
from sparknames.course.workbench.review_workbook import import_workbook
from sparknames.course.workbench.transfer_buttons import DownloadButton, UploadButton

_PAIR_FILTERS = {
    "Pairs to review": "review",
    "Matches": "match",
    "Decided": "decided",
    "Any two rows": "any",
}
_DECISION_BY_ACTION = {"yes": "yes", "no": "no", "undecided": ""}
_DECISION_BY_BULK_ACTION = {"yes_to_all": "yes", "no_to_all": "no"}


class PairCard(anywidget.AnyWidget):
    """Shows a pair, and sends each key press or click with the `pair` token displayed then."""

    _esm = files(__package__).joinpath("review.js").read_text(encoding="utf-8")
    html = traitlets.Unicode().tag(sync=True)
    pair = traitlets.Unicode().tag(sync=True)
    same_reason_count = traitlets.Int().tag(sync=True)  # The pairs that a bulk action decides.
    undo_count = traitlets.Int().tag(sync=True)  # The pairs that the last bulk action decided.
    widget_id = traitlets.Unicode().tag(sync=True)  # Lets review.js watch the comm's state.

    def __init__(self) -> None:
        super().__init__()
        self.widget_id = self.model_id


class ReviewPanel(JobPanel):
    title, run_label = "Decide on the pairs", "Find pairs"
    shows_history = True

    def build_widgets(self) -> None:
        self._pairs: list[Pair] = []
        self._pair_index = 0
        self._bulk_decisions: dict[Pair, str] = {}
        self._selection_state: object = None
        self._rendered_state: object = None
        self.filter_menu = Dropdown(options=list(_PAIR_FILTERS.items()), description="Show")
        self.row_number_boxes = [ipywidgets.IntText(2, description="Row"), ipywidgets.IntText(3)]
        for control in [
            self.filter_menu,
            *(box.add_class("sn-number") for box in self.row_number_boxes),
        ]:
            control.observe(self.create_handler(lambda: None, run_spark=False), "value")
        self.summary_output, self.card, self.workbook_output = Output(), PairCard(), Output()
        self.card.on_msg(lambda _, message, __: self.handle_action(**message))
        self.download_button = DownloadButton(error_output := Output())
        self.export_button = create_button(
            "Save the pairs as a workbook", self.create_handler(self._export_pairs, run_spark=False)
        )
        upload_button = UploadButton(
            "Upload a filled-in workbook",
            self.workbook_output,
            self.job.directories,
            self.import_decisions,
        )
        self.results.children = [
            create_row(self.filter_menu, *self.row_number_boxes),
            self.summary_output,
            self.card,
        ]
        self.results.children += (
            create_row(self.export_button, self.download_button, upload_button),
            self.workbook_output,
            error_output,
        )

    def render_results(self) -> None:
        self.script = format_script(self.job.build_link_step())
        review, job = self.job.get_review(), self.job
        decided, proposed = review.decisions.by_pair, review.proposed["review"]
        if self._selection_state != (
            selection_state := (
                review,
                self.filter_menu.value,
                [box.value for box in self.row_number_boxes],
            )
        ):
            self._selection_state = selection_state
            self._pairs = self._list_pairs(review)
            self._pair_index, self._bulk_decisions = -1, {}
            self._advance_to_undecided()
            self.download_button.set_file(None)
        # Any panel may change a decision, and a saved workbook is then out of date.
        if self._rendered_state != (review.decisions, decided):
            self._rendered_state = review.decisions, dict(decided)
            self.download_button.set_file(None)
            self.workbook_output.show("")
        self.row_number_boxes[1].description = (
            "and, in the second file, row" if job.files[1:] else "and row"
        )
        for box in self.row_number_boxes:
            set_visible(box, self.filter_menu.value == "any")
        headline = f"{format_count(len(proposed), 'pair')} to review, "
        headline += f"{len(proposed.keys() & decided):,} decided."
        html = render_status(headline, f"Matched without you: {len(review.proposed['match']):,}.")
        if review.uncompared:
            html += render_note(
                f"{format_count(len(review.uncompared), 'row')} not fully compared, because the "
                "name is blank, a placeholder, too long or very common. The export marks each. "
                "Evidence, or a fuller name, may help."
            )
        self.summary_output.show(html + self._render_evidence())
        self._update_card(review)

    def handle_action(self, action: str, pair: str) -> None:
        self.create_handler(lambda: self._apply_action(action, pair), run_spark=False)()

    def import_decisions(self, path: Path) -> None:
        decisions = self.job.get_decisions()
        result = import_workbook(decisions, path)
        self._selection_state, self._rendered_state = None, (decisions, dict(decisions.by_pair))
        self.create_handler(lambda: None)()
        self.workbook_output.show(render_import(decisions, result))

    def _render_evidence(self) -> Html:
        """Render the evidence column pairs, and a warning for each unpaired column."""
        files, html = self.job.files, Html()
        if not files[1:]:
            return html
        pairs = pair_evidence(files[0].list_evidence(), files[1].list_evidence())
        if pairs:
            description = "; ".join(
                f"\u201c{left}\u201d with \u201c{right}\u201d" for left, right in pairs
            )
            html += t'<p class="sn-note">Evidence compares {views.render_message(description)}.</p>'
        for side, file in enumerate(files):
            unused = {*file.evidence_columns} - {"", *(pair[side] for pair in pairs)}
            for column in sorted(unused):
                text = (
                    f"The evidence \u201c{column}\u201d of the {file.role} file is not used. "
                    f"Choose the column to compare it with in the {files[1 - side].role} file."
                )
                html += t'<p class="sn-remark">{views.render_message(text)}</p>'
        return html

    def _list_pairs(self, review: PairReview) -> list[Pair]:
        if self.filter_menu.value != "any":
            return list(review.proposed.get(self.filter_menu.value, review.decisions.by_pair))
        open_files = self.job.files
        left_id = open_files[0].find_row_id(self.row_number_boxes[0].value)
        right_id = open_files[-1].find_row_id(self.row_number_boxes[1].value)
        if not (left_id and right_id) or (left_id == right_id and not open_files[1:]):
            return []
        return [
            (left_id, right_id) if open_files[1:] or left_id < right_id else (right_id, left_id)
        ]

    def _update_card(self, review: PairReview) -> None:
        html, token, same_reason_count = Html(), "", 0
        if self._pairs:
            pair = self._pairs[self._pair_index]
            row_references, token = review.get_row_references(pair), f"{id(review)} {pair}"
            same_reason_count = len(review.list_undecided_with_same_reason(pair))
            default_status = "a match" if pair in review.proposed["match"] else "undecided"
            headline = f"{self._pair_index + 1:,} of {len(self._pairs):,}: "
            headline += f"{review.decisions.by_pair.get(pair, default_status)}."
            html = render_html(
                t'<p role="status"><b>{headline}</b> '
                t"Reason: {views.render_message(review.get_reason(pair))}</p>"
            )
            html += views.render_pair_card(
                self.job.files,
                row_references,
                [review.find_connected_rows(reference, pair) for reference in row_references],
            )
        empty_message = (
            "Type the numbers of two rows of data." if self.filter_menu.value == "any" else "None."
        )
        with self.card.hold_sync():
            self.card.html, self.card.pair = html or render_note(empty_message), token
            self.card.same_reason_count = same_reason_count
            self.card.undo_count = len(self._bulk_decisions)

    def _apply_action(self, action: str, pair_token: str) -> None:
        if action == "undo_all":
            self._undo_bulk_decisions()
        elif action in ("previous", "next"):
            self._pair_index = max(
                0, min(self._pair_index + (1 if action == "next" else -1), len(self._pairs) - 1)
            )
        elif pair_token and pair_token == self.card.pair:  # Ignore input for an earlier pair.
            review, pair = self.job.get_review(), self._pairs[self._pair_index]
            if action in _DECISION_BY_ACTION:
                review.decisions.record_decisions({pair: _DECISION_BY_ACTION[action]})
            elif pairs := review.list_undecided_with_same_reason(pair):
                self._bulk_decisions = dict.fromkeys(pairs, _DECISION_BY_BULK_ACTION[action])
                review.decisions.record_decisions(self._bulk_decisions)
            self._advance_to_undecided()

    def _undo_bulk_decisions(self) -> None:
        """Withdraw the decisions of the last bulk action, except those that were changed since."""
        decisions, last_decisions = self.job.get_review().decisions, self._bulk_decisions
        unchanged_pairs = [
            pair for pair, value in last_decisions.items() if decisions.by_pair.get(pair) == value
        ]
        decisions.record_decisions(dict.fromkeys(unchanged_pairs, ""))
        if last_decisions:
            self._pair_index, self._bulk_decisions = -1, {}
            self._advance_to_undecided()

    def _advance_to_undecided(self) -> None:
        """Move to the next undecided pair, or to the next pair if no later one is undecided."""
        decided = self.job.get_review().decisions.by_pair
        later_indices = range(self._pair_index + 1, len(self._pairs))
        undecided = (index for index in later_indices if self._pairs[index] not in decided)
        self._pair_index = next(undecided, min(self._pair_index + 1, len(self._pairs) - 1))

    def _export_pairs(self) -> None:
        if not self.download_button.file:
            self.download_button.set_file(self.job.export_pairs().path)
            self.workbook_output.show(
                render_note("Write yes or no in its column `decision`, then upload it here.")
            )
