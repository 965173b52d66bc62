"""Write and read the file that a learner submits. docs/progress.md describes the format."""

import json
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import regex

from sparknames.course.progress.store import LessonEvent, Progress
from sparknames.errors import UserFacingError

FORMAT_NAME, FORMAT_VERSION = "sparknames progress", 1
MAX_BYTES = 4_000_000  # Tens of thousands of events.


@dataclass(frozen=True)
class ProgressFile:
    path: str
    id: str
    name: str
    saved_at: datetime
    events: list[LessonEvent]

    def supersedes(self, other: ProgressFile) -> bool:
        """Return whether this file is a later export by the learner who exported `other`.

        Equal ids are not sufficient: learners share an id if they copied the same used directory,
        or if one of them starts over on the other's computer.
        """
        prefix_events, new_events = (
            self.events[: len(other.events)],
            self.events[len(other.events) :],
        )
        is_renamed = bool(self.name and other.name and self.name != other.name)
        is_new_learner = is_renamed and any(event[1] == "started over" for event in new_events)
        return self.id == other.id and prefix_events == other.events and not is_new_learner


def sanitize_text(text: str, max_length: int = 100) -> str:
    """Return `text` as one truncated line, with U+FFFD for controls, bidi codes and surrogates."""
    line = " ".join(text.split())[:max_length].strip()
    return regex.sub(r"[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]", "\ufffd", line)


def export_progress(progress: Progress) -> tuple[str, bytes]:
    """Return the file name and content. The content is ASCII, so re-encoding cannot corrupt it."""
    learner_id = progress.get_latest_value("id")
    if not progress.is_complete:
        raise UserFacingError(f"{progress.notice} Press the button again in a moment.")
    if not learner_id:
        progress.add_event(None, "id", value=(learner_id := secrets.token_hex(6)))
    content = {
        "format": FORMAT_NAME,
        "version": FORMAT_VERSION,
        "id": learner_id,
        "name": progress.get_latest_value("name"),
    }
    content |= {"saved": datetime.now(UTC).isoformat(), "events": progress.read_events()}
    return f"progress-{learner_id}.json", json.dumps(content).encode() + b"\n"


def read_progress_file(path: Path, display_path: str) -> ProgressFile:
    if path.suffix.lower() == ".zip":
        raise UserFacingError("it is an archive. Unpack it here")
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise UserFacingError("it is too large for a progress file, or is no ordinary file")
    data = path.read_bytes()
    try:
        match json.loads(data):
            case {"format": format_name, "version": int(version)} if (
                format_name == FORMAT_NAME and version > FORMAT_VERSION
            ):
                raise UserFacingError("a later release wrote it. Upgrade sparknames")
            case {
                "id": str(learner_id),
                "name": str(name),
                "saved": str(saved),
                "events": [*rows],
            } as document:
                is_supported = (document.get("format"), document.get("version")) == (
                    FORMAT_NAME,
                    FORMAT_VERSION,
                )
                if is_supported and all([*map(type, row)] == [int, str, str, str] for row in rows):
                    saved_at = datetime.fromisoformat(saved).astimezone(UTC)
                    return ProgressFile(
                        display_path, learner_id, sanitize_text(name), saved_at, [*map(tuple, rows)]
                    )
    except ValueError, TypeError, OverflowError, RecursionError:
        pass
    if FORMAT_NAME.encode() in data[:100]:
        raise UserFacingError("it is damaged or cut short. Ask for it again")
    raise UserFacingError("it is not a progress file")
