"""Recognize the feedback texts of earlier releases, by which their progress files name mistakes.

released_feedback.txt has the digest of each exercise key and feedback text of release 0.2.0. Add
the digests of a later release when its feedback is reworded.
"""

import hashlib
from functools import cache
from pathlib import Path


def compute_feedback_digest(exercise_key: str, feedback: str) -> str:
    return hashlib.sha256(ascii((exercise_key, feedback)).encode()).hexdigest()[:20]


@cache
def _load_digests() -> frozenset[str]:
    return frozenset(Path(__file__).with_suffix(".txt").read_text(encoding="ascii").split())


def is_released_feedback(exercise_key: str, feedback: str) -> bool:
    return compute_feedback_digest(exercise_key, feedback) in _load_digests()
