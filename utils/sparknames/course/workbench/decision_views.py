"""HTML that reports which decisions were kept, saved and imported."""

from collections.abc import Sequence

from sparknames.course.ui.display import render_html_table
from sparknames.course.ui.markup import (
    format_count,
    render_note,
    render_scroll_region,
    render_status,
    render_truncated,
)
from sparknames.course.ui.templating import Html, render_html
from sparknames.course.workbench.decisions import Decisions, LocatedRow
from sparknames.course.workbench.open_file import OpenFile
from sparknames.course.workbench.review_workbook import ImportResult
from sparknames.course.workbench.store import DecisionStore
from sparknames.course.workbench.views import render_message

_MAX_ROWS = 50
_HELD_MATCHES_MESSAGE = (
    "A \u201cno\u201d that was not kept still prevents an automatic match: the matches of its "
    "rows, and of similar rows, are now pairs to review."
)


def render_store_error(store: DecisionStore) -> Html:
    location = f".sparknames/{store.path.name}"
    if store.read_error:
        text = f"Your saved decisions and columns cannot be read from {location}: "
        text += f"{store.read_error}. "
    elif store.write_error:
        text = f"Your latest decisions or columns are not saved in {location}: "
        text += f"{store.write_error}. "
    else:
        return Html()
    if store.write_error:
        text += "The unsaved ones apply until this kernel stops. "
    text += "Remove the cause, then press \u201cTry again\u201d."
    return render_html(t'<div class="sn-alert" role="alert">{text}</div>')


def render_history(decisions: Decisions, title: str = "Earlier decisions") -> Html:
    """Report how many stored decisions apply to the open files, and list those that do not."""
    unresolved = decisions.list_unresolved()
    if not (decisions.kept_count or unresolved):
        return Html()
    html = render_html(
        t"<b>{title}: {decisions.kept_count:,} kept, {len(unresolved):,} not kept.</b>"
    )
    if not unresolved:
        return render_html(t"<p>{html}</p>")
    files = decisions.files[0], decisions.files[-1]
    rows = [
        [
            located_record.record.decision,
            *map(_describe_row, files, located_record.rows, strict=True),
        ]
        for located_record in unresolved[:_MAX_ROWS]
    ]
    table = _render_table(["decision", "one row", "the other row"], rows, len(unresolved))
    held_message = _HELD_MATCHES_MESSAGE if unresolved[0].record.decision == "no" else ""
    return render_html(
        t'<div class="sn-remark">{html} {held_message}<details>'
        t'<summary data-lm-suppress-shortcuts="true">The decisions that were not kept</summary>'
        t"{table}</details></div>"
    )


def render_unmigrated(store: DecisionStore) -> Html:
    unmigrated_count = sum(
        bool(record.decision) and record.sequence not in store.records
        for record in store.legacy_records
    )
    if not unmigrated_count:
        return Html()
    return render_note(
        f"Release 0.2.0 saved {format_count(unmigrated_count, 'decision')} for files that are not "
        "open. Open those files once, unchanged, and the decisions then apply to corrected files "
        "too. Your earlier uploads are in `uploads/`."
    )


def render_import(decisions: Decisions, result: ImportResult) -> Html:
    html = render_status(f"Took {format_count(len(result.imported), 'decision')}.")
    if row_numbers := result.unresolved_row_numbers:
        number_list = ", ".join(map(str, row_numbers[:_MAX_ROWS])) + (
            ", ..." if row_numbers[_MAX_ROWS:] else ""
        )
        text = f"Not taken, because a row of the pair has changed: workbook row {number_list}."
        html += t'<p class="sn-remark">{text}</p>'
    if result.conflicts:
        files = decisions.files[0], decisions.files[-1]
        rows = [
            [
                str(conflict.row_number),
                *map(_render_row_label, files, conflict.pair, strict=True),
                conflict.decision or "undecided",
                decisions.by_pair.get(conflict.pair, "undecided"),
            ]
            for conflict in result.conflicts[:_MAX_ROWS]
        ]
        text = (
            f"{format_count(len(result.conflicts), 'conflict')}: the pair was decided "
            "differently here after the workbook was saved. The decision made here stays."
        )
        headers = ["workbook row", "one row", "the other row", "in the workbook", "here"]
        table = _render_table(headers, rows, len(result.conflicts))
        html += t'<div class="sn-remark">{text}{table}</div>'
    return html


def _render_table(headers: Sequence[str], rows: Sequence[Sequence[str]], total_count: int) -> Html:
    overflow_note = (
        render_note(f"and {total_count - len(rows):,} more") if total_count > len(rows) else Html()
    )
    table = render_scroll_region(render_html_table(headers, rows) + overflow_note, "Decisions")
    return render_html(t'<div class="sn-short">{table}</div>')


def _render_row_label(file: OpenFile, row_id: int) -> Html:
    return render_html(
        t"{render_truncated(file.get_name(row_id))} (row {file.get_row_number(row_id)})"
    )


def _describe_row(file: OpenFile, row: LocatedRow) -> Html:
    if not row.problem:
        return _render_row_label(file, row.ids[0])
    fingerprint = row.fingerprint
    label = render_message(fingerprint.file.label)
    html = render_html(t"Row {fingerprint.number} of <bdi>{label}</bdi> {row.problem}.")
    return html + (t" Most similar now: {_render_row_label(file, row.ids[0])}" if row.ids else "")
