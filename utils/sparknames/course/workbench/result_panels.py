"""The panels that show the results of Spark steps: audit, policy, groups, join and export."""

import ipywidgets
import pyarrow.compute as pc

from sparknames.course.charts import bar_chart
from sparknames.course.ui.controls import Dropdown, create_button
from sparknames.course.ui.display import render_html_table, render_paragraph
from sparknames.course.ui.markup import format_count, render_note, render_status
from sparknames.course.ui.panel import Output, create_row
from sparknames.course.ui.templating import Html, render_html
from sparknames.course.workbench import steps, views
from sparknames.course.workbench.calls import format_script
from sparknames.course.workbench.decision_views import render_history
from sparknames.course.workbench.job_panel import JobPanel, Pager, set_menu_options
from sparknames.course.workbench.transfer_buttons import DownloadButton
from sparknames.errors import UserFacingError
from sparknames.files import Export

_IGNORED_BY_POLICY = {
    "match_key": "spacing, case, width, invisibles and the style of apostrophe or hyphen",
    "clean_name": "spacing, stray invisibles and how accents are stored",
    **dict.fromkeys(("NFC", "NFD"), "only how accents are stored"),
    **dict.fromkeys(("NFKC", "NFKD"), "how accents are stored, width, ligatures and superscripts"),
}
_FORMATS = {"Excel workbook (xlsx)": "xlsx", "CSV": "csv", "Parquet": "parquet"}
_OUTCOMES = ("match", "accepted", "conflict", "only in first", "only in second")
_CONFLICT_MESSAGE = (
    "Not merged, because you rejected a pair among these rows. Take one of them out."
)


class AuditPanel(JobPanel):
    title, run_label = "Audit the names", "Audit"

    def build_widgets(self) -> None:
        self.report_output, self.table_output, self.pager = Output(), Output(), Pager(self, 10)
        self.filter_menu = Dropdown(description="List the rows with")
        self.filter_menu.observe(self.create_handler(self._run_pipeline), "value")
        self.results.children = [
            self.report_output,
            create_row(self.filter_menu),
            self.table_output,
            self.pager,
        ]

    def render_results(self) -> None:
        job, html = self.job, Html()
        audit_steps = [
            steps.build_audit_step(file, job.build_load_step(file)) for file in job.files
        ]
        self.script = format_script(*audit_steps)
        options: list[tuple[str, object]] = [("(choose a problem)", ())]
        for side, file in enumerate(job.files):
            problems = job.runner.collect_result(
                audit_steps[side], f"{file.role}_audit"
            ).to_pylist()
            html += views.render_audit_report(file, problems)
            for finding in problems:
                label = f"{finding['problem']}: {finding['column']}, {file.role} file"
                options.append((label, (side, finding["column"], finding["problem"])))
        self.report_output.show(html)
        set_menu_options(self.filter_menu, options)
        row_references = []
        if self.filter_menu.value:
            side, column, problem = self.filter_menu.value
            step = steps.build_affected_rows_step(
                job.files[side], job.build_load_step(job.files[side]), column, problem
            )
            row_references = [
                (side, row_id)
                for row_id in job.runner.collect_result(step, "affected")[0].to_pylist()
            ]
            self.script = format_script(*audit_steps, step)
        self.table_output.show(
            views.render_rows(
                job.files, row_references[self.pager.get_page_slice(len(row_references))]
            )
        )


class PolicyPanel(JobPanel):
    title, run_label = "Choose a policy", "Count the keys"

    def build_widgets(self) -> None:
        self.policy_menu = Dropdown(options=steps.POLICIES, description="Policy")
        self.policy_menu.observe(self.create_handler(self._select_policy), "value")
        self.counts_output = Output()
        self.controls.children = [create_row(self.policy_menu)]
        self.results.children = [self.counts_output]

    def render_results(self) -> None:
        job, counts = self.job, []
        self.policy_menu.value = job.policy
        self.script = format_script(*job.build_key_steps())
        for file, step in zip(job.files, job.build_key_steps(), strict=True):
            (count_row,) = job.runner.collect_result(step, f"{file.role}_counts").to_pylist()
            keyed_row_count, spelling_count, key_count = count_row.values()
            counts.append(
                (file.role, spelling_count, key_count, file.cells.num_rows - keyed_row_count)
            )
        description = render_paragraph(
            f"`{job.policy}` ignores {_IGNORED_BY_POLICY[job.policy]}."
        ).html
        headers = ["file", "spellings", "keys", "rows with no letter or digit, and so no key"]
        self.counts_output.show(description + render_html_table(headers, counts))

    def _select_policy(self) -> None:
        self.job.policy = self.policy_menu.value
        self.job.save_choices()


class GroupsPanel(JobPanel):
    title, run_label = "Check the groups", "Update the groups"

    def build_widgets(self) -> None:
        self.table_output, self.pager = Output(), Pager(self, 4)
        self.row_number_box = ipywidgets.IntText(description="Row of the first file").add_class(
            "sn-number"
        )
        self.remove_button = create_button(
            "Take it out of its group", self.create_handler(self._remove_from_group)
        )
        self.results.children = [
            self.table_output,
            self.pager,
            create_row(self.row_number_box, self.remove_button),
        ]

    def render_results(self) -> None:
        step = self.job.build_group_step()
        self.script = format_script(step)
        groups = self.job.runner.collect_result(step, "group_list")
        html = render_status(
            f"{format_count(groups.num_rows, 'group')},", "from matches and accepted pairs."
        )
        for group in groups[self.pager.get_page_slice(groups.num_rows)].to_pylist():
            row_references = [
                (int(member["side"] == "right"), member["id"]) for member in group["rows"]
            ]
            html += t'<p class="sn-remark">{_CONFLICT_MESSAGE}</p>' if group["conflict"] else ""
            html += views.render_rows(self.job.files, row_references)
        self.table_output.show(html)

    def _remove_from_group(self) -> None:
        row_id = self.job.get_file().find_row_id(self.row_number_box.value)
        if not (row_id and self.job.get_review().remove_from_group((0, row_id))):
            raise UserFacingError(
                f"Row {self.row_number_box.value} of the first file is in no group."
            )


class JoinPanel(JobPanel):
    title, run_label = "See who matched, and who did not", "Update the outcome"

    def build_widgets(self) -> None:
        self.chart_output, self.table_output, self.pager = Output(), Output(), Pager(self, 10)
        self.filter_menu = Dropdown(options=_OUTCOMES, description="List")
        self.filter_menu.observe(self.create_handler(lambda: None, run_spark=False), "value")
        self.results.children = [
            self.chart_output,
            create_row(self.filter_menu),
            self.table_output,
            self.pager,
        ]

    def render_results(self) -> None:
        self.job.get_file("second")
        step = self.job.build_outcome_step()
        self.script = format_script(step)
        outcomes = self.job.runner.collect_result(step, "outcomes")
        rows_by_outcome = {
            outcome: outcomes.filter(pc.equal(outcomes["outcome"], outcome))
            for outcome in _OUTCOMES
        }
        counts = {
            outcome: outcome_rows.num_rows for outcome, outcome_rows in rows_by_outcome.items()
        }
        chart = bar_chart(counts, title="Pairs, and rows with no partner").html
        self.chart_output.show(
            chart + render_note("A row whose pairs are all undecided has no partner yet.")
        )
        outcome_rows = rows_by_outcome[self.filter_menu.value]
        page_rows = outcome_rows[self.pager.get_page_slice(outcome_rows.num_rows)].to_pylist()
        self.table_output.show(views.render_outcomes(self.job.files, page_rows))


class ExportPanel(JobPanel):
    title, run_label = "Export and download", "Find pairs"
    shows_history = True

    def build_widgets(self) -> None:
        self.format_menu = Dropdown(options=list(_FORMATS.items()), description="Format")
        self.format_menu.observe(lambda _: self.refresh_output(), "value")
        self.export_button = create_button(
            "Export", self.create_handler(self._export_result, run_spark=False)
        )
        self.summary_output, error_output = Output(), Output()
        self.download_buttons = (DownloadButton(error_output), DownloadButton(error_output))
        self._last_export: tuple[object, Export] | None = None
        toolbar = create_row(self.format_menu, self.export_button)
        self.results.children = [
            toolbar,
            self.summary_output,
            create_row(*self.download_buttons),
            error_output,
        ]

    def render_results(self) -> None:
        export = self._get_current_export()
        contract_path = (
            export.contract_path if export and export.contract_path != export.path else None
        )
        self.download_buttons[0].set_file(export.path if export else None)
        self.download_buttons[1].set_file(contract_path)
        summary = repr(export).replace(" or pass exact=True", "")
        self.summary_output.show(
            render_html(
                t'<p role="status">{views.render_message(summary)} A copy stays in exports/.</p>'
            )
            if export
            else render_note("Every row and column is kept. An undecided pair is not joined.")
        )
        step = self.job.build_export_step(self.format_menu.value)
        # With one file, the join panel is empty, so this panel also shows the outcome step.
        self.script = format_script(*(() if self.job.files[1:] else step.dependencies), step)

    def render_history(self) -> Html:
        html, files = super().render_history(), self.job.files
        if files[1:]:  # These decisions determine the column `name_group`.
            title = "Earlier decisions within the first file"
            html += render_history(self.job.get_decisions(files[:1]), title)
        return html

    def _get_current_export(self) -> Export | None:
        """Return the last export, or None if it was deleted or the job or format has changed."""
        state = self.job.build_outcome_step(), self.format_menu.value
        is_current = (
            self._last_export
            and self._last_export[0] == state
            and self._last_export[1].path.exists()
        )
        return self._last_export[1] if self._last_export and is_current else None

    def _export_result(self) -> None:
        if not self._get_current_export():  # A double click must not export twice.
            export = self.job.export_result(self.format_menu.value)
            self._last_export = (self.job.build_outcome_step(), self.format_menu.value), export
