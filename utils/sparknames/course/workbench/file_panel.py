"""The panel that opens a file by upload or path, and selects its read options and columns."""

import contextlib
import re
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets

from sparknames.course.ui.controls import Dropdown, TextBox, create_button
from sparknames.course.ui.markup import render_note, render_truncated
from sparknames.course.ui.panel import Output, create_row, set_visible
from sparknames.course.ui.templating import Html
from sparknames.course.workbench import steps, views
from sparknames.course.workbench.calls import format_script
from sparknames.course.workbench.encoding_previews import ENCODINGS, preview_encodings
from sparknames.course.workbench.evidence import MAX_EVIDENCE_COLUMNS
from sparknames.course.workbench.job_panel import JobPanel, set_menu_options
from sparknames.course.workbench.transfer_buttons import UploadButton
from sparknames.errors import UserFacingError
from sparknames.files import EncodingError, FileError
from sparknames.files.reading import detect_file_format
from sparknames.files.workbook_reader import read_sheet_names

_ENCODINGS = {f"{encoding} ({region})": encoding for encoding, region in ENCODINGS.items()}
_SEPARATORS = {"Comma": ",", "Semicolon": ";", "Tab": "\t", "Bar": "|", "None: one column": ""}
# Not None, because an ipywidgets Dropdown whose value is None shows no selection.
_AUTOMATIC = ...
_DEFAULT_OPTIONS = {
    **dict.fromkeys(["encoding", "sheet", "separator", "quotes"], _AUTOMATIC),
    **dict.fromkeys(["header_row", "first_row", "last_row"], ""),
    "formulas_as_text": False,
}
_ROW_OPTION_LABELS = {"header_row": "Header row", "first_row": "First row", "last_row": "Last row"}
_OPTIONS_BY_FILE_KIND = {
    "text": ("encoding", "separator", *_ROW_OPTION_LABELS, "quotes"),
    "workbook": ("sheet", *_ROW_OPTION_LABELS, "formulas_as_text"),
}


def _create_option_menu(
    label: str, options: dict[str, Any], default_label: str = "Automatic"
) -> Dropdown:
    return Dropdown(options=[(default_label, _AUTOMATIC), *options.items()], description=label)


def _create_row_number_box(label: str) -> TextBox:
    box = TextBox(label, placeholder="Automatic")
    box.continuous_update = False  # Avoid parsing the file on every keystroke.
    return box


class FilePanel(JobPanel):
    title, role = "Open a file", "first"
    shows_history = True

    def build_widgets(self) -> None:
        self._path: Path | None = None
        self._read_error: Exception | None = None
        self.path_box = TextBox("Or a path", placeholder="data/customers.csv")
        self.option_controls = {
            "encoding": _create_option_menu("Encoding", _ENCODINGS, "UTF-8 or UTF-16"),
            "sheet": _create_option_menu("Sheet", {}),
            "separator": _create_option_menu("Separator", _SEPARATORS),
            **{name: _create_row_number_box(label) for name, label in _ROW_OPTION_LABELS.items()},
            "quotes": _create_option_menu(
                "Quotes", {"True: enclose cells": True, "False: are text": False}
            ),
            "formulas_as_text": ipywidgets.Checkbox(description="Formulas as text", indent=False),
        }
        for control in self.option_controls.values():
            control.observe(self.create_handler(self._read_file), "value")
        self.name_menus = [Dropdown(description=label) for label in ("Name", "then", "and then")]
        self.evidence_menus = [
            Dropdown(description=f"Evidence {index + 1}") for index in range(MAX_EVIDENCE_COLUMNS)
        ]
        for menu in self.name_menus + self.evidence_menus:
            menu.observe(self.create_handler(self._select_columns), "value")
        self.preview_output = Output()
        upload_error_output = Output()
        self.upload_button = UploadButton(
            f"Upload the {self.role} file",
            upload_error_output,
            self.job.directories,
            self.open_file,
        )
        open_entered_path = self.create_handler(self._open_entered_path)
        self.path_box.on_msg(
            lambda _, message, __: message.get("event") == "submit" and open_entered_path()
        )
        sample_button = create_button("Use the sample", self.create_handler(self._open_sample))
        close_buttons = (
            [create_button("Close", self.create_handler(self._close_file))]
            if self.role == "second"
            else []
        )
        self.controls.children = [
            create_row(
                self.upload_button,
                self.path_box,
                create_button("Open", open_entered_path),
                sample_button,
                *close_buttons,
            ),
            upload_error_output,
            create_row(*self.option_controls.values()),
        ]
        self.results.children = [
            create_row(*self.name_menus),
            create_row(*self.evidence_menus),
            self.preview_output,
        ]
        self._sync_controls_with_job()

    def open_file(self, path: Path) -> None:
        self.create_handler(partial(self._open_user_file, path))()

    def render_results(self) -> None:
        if self._read_error:
            raise self._read_error
        if self.role not in self.job.open_files:
            self._reset_controls(None, {})
        file = self.job.get_file(self.role)
        selected_columns = [*file.name_columns, "", ""][:3] + file.evidence_columns
        for index, menu in enumerate(self.evidence_menus):
            set_visible(menu, index <= len(file.evidence_columns))  # Always offer one more.
        selected_columns += [""] * MAX_EVIDENCE_COLUMNS
        for menu, value in zip(
            self.name_menus + self.evidence_menus, selected_columns, strict=False
        ):
            columns = file.text_columns if menu in self.name_menus else file.cells.column_names
            empty_options = [] if menu is self.name_menus[0] else [("(none)", "")]
            set_menu_options(menu, [*empty_options, *zip(columns, columns, strict=True)])
            menu.value = value
        preview = views.render_preview(file, [*map(self._replace_argument_names, file.table.notes)])
        self.preview_output.show(
            render_note(file.choice_note) + preview if file.choice_note else preview
        )
        imports = steps.IMPORTS + "\n\n\n" if self.role == "first" else ""
        self.script = imports + format_script(self.job.build_load_step(file))

    def render_history(self) -> Html:
        self.job.get_file(self.role)  # Raises `NoOpenFileError` if this panel has no file.
        return super().render_history()

    def _close_file(self) -> None:
        self.job.open_files.pop(self.role, None)
        self._read_error = None

    def _open_entered_path(self) -> None:
        if not self.path_box.value.strip():
            raise UserFacingError("Type the path of a file, or upload one.")
        self._open_user_file(self.job.directories.resolve_input_path(self.path_box.value))

    def _open_user_file(self, path: Path) -> None:
        if self.role == "first":
            self.job.close_second_sample()
        self._reset_controls(path, {})
        self._read_file()

    def _open_sample(self) -> None:
        self.job.open_sample(self.role)
        self._sync_controls_with_job()

    def _sync_controls_with_job(self) -> None:
        file = self.job.open_files.get(self.role)
        self._reset_controls(file.path if file else None, file.options if file else {})

    def _reset_controls(self, path: Path | None, options: dict[str, Any]) -> None:
        """Show only the option controls that apply to `path`, and set them from `options`."""
        self._path, self._read_error = path, None
        self.encoding_buttons.children = []
        kind, sheets = "", []
        with contextlib.suppress(FileError, OSError):  # `_read_file` reports the same error.
            kind = detect_file_format(path) if path else ""
            sheets = read_sheet_names(path) if path and kind == "workbook" else []
        with self.mute_observers():
            set_menu_options(
                self.option_controls["sheet"],
                [("Automatic", _AUTOMATIC), *((sheet, sheet) for sheet in sheets)],
            )
            for name, control in self.option_controls.items():
                value = options.get(name, _DEFAULT_OPTIONS[name])
                control.value = str(value) if name in _ROW_OPTION_LABELS else value
                set_visible(control, name in _OPTIONS_BY_FILE_KIND.get(kind, ()))

    def _read_file(self) -> None:
        if self._path is None:
            return
        values = {name: control.value for name, control in self.option_controls.items()}
        for name in _ROW_OPTION_LABELS:  # The parser rejects non-numeric text.
            values[name] = int(text) if (text := values[name].strip()).isdecimal() else text
        options = {name: value for name, value in values.items() if value != _DEFAULT_OPTIONS[name]}
        self._read_error = None
        self.encoding_buttons.children = []
        self.show_progress("Reading the file", 0.1)
        try:
            self.job.open_file(self._path, self.role, **options)
        except Exception as error:
            self._read_error = self._convert_error(error, self._path)

    def _convert_error(self, error: Exception, path: Path) -> Exception:
        if isinstance(error, EncodingError) and (cells_by_encoding := preview_encodings(path)):
            self.encoding_buttons.children = [
                self._create_encoding_row(*item) for item in cells_by_encoding.items()
            ]
            cause = str(error).partition(" Encodings are")[0]
            return UserFacingError(
                f"{cause} Choose the encoding under which every name is spelled right."
            )
        return (
            UserFacingError(self._replace_argument_names(str(error)))
            if isinstance(error, FileError)
            else error
        )

    def _replace_argument_names(self, message: str) -> str:
        """Replace each argument name of `read_table` in `message` with its control's label."""
        message = re.sub(r"([Pp]ass) (its name|another) as sheet", r"\1 sheet=\2", message)
        for name, control in self.option_controls.items():
            label = f"\u201c{control.description}\u201d"
            message = message.replace(f"{name}=", f"{label} to ")
            message = message.replace(name, label) if "_" in name else message
        return message.replace("Pass \u201c", "Set \u201c").replace("pass \u201c", "set \u201c")

    def _create_encoding_row(self, encoding: str, cells: list[str]) -> ipywidgets.HBox:
        cells_output = Output(Html(" &ensp;|&ensp; ").join(map(render_truncated, cells)))
        select_encoding = partial(setattr, self.option_controls["encoding"], "value", encoding)
        label = f"{encoding} ({ENCODINGS[encoding]})"
        return ipywidgets.HBox([create_button(label, select_encoding), cells_output])

    def _select_columns(self) -> None:
        file = self.job.get_file(self.role)
        file.name_columns = list(
            dict.fromkeys(menu.value for menu in self.name_menus if menu.value)
        )
        file.evidence_columns = [menu.value for menu in self.evidence_menus]
        while file.evidence_columns and not file.evidence_columns[-1]:
            file.evidence_columns.pop()
        file.choice_note = ""
        self.job.save_choices()


class SecondFilePanel(FilePanel):
    title, role = "Open a second file, to link with the first", "second"
