"""Buttons that transfer a file between the browser and the kernel in chunks.

ipywidgets' FileUpload sends one message, which Jupyter drops above 10 MiB, and a download link
would depend on the server's URL and root directory.
"""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from sparknames.course.ui.panel import Output
from sparknames.errors import UserFacingError

TransferResponse = tuple[dict[str, Any], list[bytes]]


class TransferWidget(anywidget.AnyWidget):
    """Handles requests from transfer.js. Browser and kernel errors are shown in `error_output`."""

    _esm = files(__package__).joinpath("transfer.js").read_text(encoding="utf-8")
    label = traitlets.Unicode().tag(sync=True)

    def __init__(
        self, label: str, error_output: Output, handle_request: Callable[..., TransferResponse]
    ) -> None:
        super().__init__(label=label)

        def handle_message(_: object, request: dict[str, Any], buffers: list[Any]) -> None:
            response: TransferResponse = {"failed": True}, []
            error_output.show("")
            with error_output.capture_errors():
                if "error" in request:
                    raise UserFacingError(request["error"])
                response = handle_request(request, buffers)
            content, response_buffers = response
            self.send({**content, "id": request.get("id")}, response_buffers)

        self.on_msg(handle_message)


class DownloadForm(TransferWidget):
    """A text input, and a button that downloads the (name, bytes) from `create_file(text)`.

    The click message carries the text: in a busy kernel it can arrive before a trait update.
    """

    direction = traitlets.Unicode("form").tag(sync=True)
    prompt = traitlets.Unicode().tag(sync=True)
    text = traitlets.Unicode().tag(sync=True)

    def __init__(
        self, label: str, error_output: Output, create_file: Callable[[str], tuple[str, bytes]]
    ) -> None:
        def handle_request(request: dict[str, Any], _: list[Any]) -> TransferResponse:
            file_name, content = create_file(request["text"])
            return {"file": file_name}, [content]

        super().__init__(label, error_output, handle_request)
