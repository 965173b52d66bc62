"""The workbench's buttons that upload a file to uploads/ and download one from exports/."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import traitlets

from sparknames.course.ui.panel import Output, set_visible
from sparknames.course.ui.transfer import TransferResponse, TransferWidget
from sparknames.course.workbench.directories import (
    CHUNK_BYTES,
    CourseDirectories,
    PartialUpload,
    read_chunk,
)
from sparknames.files import FileError


class UploadButton(TransferWidget):
    """Saves the chosen file in uploads/, then calls `on_complete` with its path."""

    direction = traitlets.Unicode("up").tag(sync=True)

    def __init__(
        self,
        label: str,
        error_output: Output,
        directories: CourseDirectories,
        on_complete: Callable[[Path], None],
    ) -> None:
        super().__init__(label, error_output, self._receive_chunk)
        self._directories, self._on_complete = directories, on_complete
        self._upload: PartialUpload | None = None

    def _receive_chunk(self, request: dict[str, Any], buffers: list[Any]) -> TransferResponse:
        if "name" in request:
            if self._upload:
                self._upload.close()
            self._upload = PartialUpload(self._directories, request["name"], request["size"])
        elif self._upload and (
            path := self._upload.append_chunk(request["offset"], bytes(buffers[0]))
        ):
            self._on_complete(path)
        return {"pieceBytes": CHUNK_BYTES}, []


class DownloadButton(TransferWidget):
    """Sends the browser the file set with `set_file`, and refuses a request for any other."""

    direction = traitlets.Unicode("down").tag(sync=True)
    file = traitlets.Unicode().tag(sync=True)

    def __init__(self, error_output: Output) -> None:
        super().__init__("", error_output, self._send_chunk)
        self.set_file(None)

    def set_file(self, path: Path | None) -> None:
        self._path = path
        self.file = path.name if path else ""
        self.label = f"Download {self.file}"
        set_visible(self, bool(path))

    def _send_chunk(self, request: dict[str, Any], _: list[Any]) -> TransferResponse:
        path = self._path
        if not path or request["file"] != path.name or not path.is_file():
            raise FileError("That export is out of date or gone. Export again.")
        return {"size": path.stat().st_size}, [read_chunk(path, request["offset"])]
