"""Generate two name lists and their true pairs from a seed, without Spark."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from hashlib import sha256
from itertools import islice
from urllib.parse import quote

from sparknames.course import datasets
from sparknames.keys.unicode_data import ucd

_ASCII_NAME_PATTERN = "^[A-Za-z]+ [A-Za-z]+$"
# The UTF-8 bytes of these lowercase letters decode identically in ISO-8859-1 and windows-1252.
_ACCENTED_NAME_PATTERN = "^(?=.*[\u00e0-\u00ff])[ -~\u00e0-\u00ff]+$"
_FULL_WIDTH_TABLE = {
    code_point: code_point + 0xFEE0 for code_point in range(ord("A"), ord("z") + 1)
}
_to_nfd = partial(ucd.normalize, "NFD")
Corruption = tuple[str, Callable[[str], str]]  # (pattern of the eligible names, transformation)


def _replace_text(old: str, new: str) -> Corruption:
    return old, lambda name: name.replace(old, new)


# Keyed by kind of corruption: the lesson that teaches it, and its transformations.
_CORRUPTIONS_FIXED_BY_KEY: dict[str, tuple[int, list[Corruption]]] = {
    "odd spaces": (7, [_replace_text(" ", "\N{NO-BREAK SPACE}"), (" ", lambda name: f"{name}\t")]),
    "invisible characters": (
        7,
        [_replace_text("an", "a\u200bn"), (".", lambda name: f"\ufeff{name}")],
    ),
    "letter case": (7, [("\u00df", str.upper), (_ASCII_NAME_PATTERN, str.lower)]),
    "decomposed letters": (4, [(_ACCENTED_NAME_PATTERN, _to_nfd), ("[\uac00-\ud7a3]", _to_nfd)]),
    "width and ligatures": (
        5,
        [
            _replace_text("fi", "\ufb01"),
            (_ASCII_NAME_PATTERN, lambda name: name.translate(_FULL_WIDTH_TABLE)),
        ],
    ),
    "apostrophes and hyphens": (
        7,
        [_replace_text("'", "\u2019"), _replace_text("-", "\N{EN DASH}")],
    ),
}
CORRUPTIONS_NEEDING_REPAIR: dict[str, tuple[int, list[Corruption]]] = {
    "family name first": (
        12,
        [(_ASCII_NAME_PATTERN, lambda name: ", ".join(name.split()[::-1]))] * 2,
    ),
    "mojibake": (14, [(_ACCENTED_NAME_PATTERN, lambda name: name.encode().decode("latin-1"))] * 2),
    "HTML entities": (14, [_replace_text("'", "&#39;"), _replace_text("\u00e9", "&eacute;")]),
    "percent escapes": (14, [(_ACCENTED_NAME_PATTERN, quote), ("[\u0430-\u044f]", quote)]),
}
CORRUPTIONS = _CORRUPTIONS_FIXED_BY_KEY | CORRUPTIONS_NEEDING_REPAIR

# Distinct names with the same loose key: they differ by an accent, or by a non-Latin mark.
_LOOSE_KEY_COLLISIONS = [
    [("Ana Peña", "Ana Pena"), ("Lê Hùng", "Lê Hưng"), ("Jan Bäcker", "Jan Backer")],
    [("मीना जोशी", "मोना जोशी"), ("ゴトウ ユキ", "コトウ ユキ"), ("Олег Зайка", "Олег Заика")],
]
_PLACEHOLDERS = [None, "", "-", "N/A", "unknown"]


@dataclass(frozen=True)
class ChallengeRow:
    """One row of a list. `name` is `text` before corruption, or None for a placeholder."""

    text: str | None
    birth_year: int
    name: str | None
    corruption_kind: str = ""


@dataclass(frozen=True)
class ChallengeLists:
    """Each list's rows by id. `pairs` maps a true pair's ids to its kind of corruption, or ""."""

    shop: dict[int, ChallengeRow]
    club: dict[int, ChallengeRow]
    pairs: dict[tuple[int, int], str]


@cache
def _load_name_pool() -> list[str]:
    # Exclude countries that write the family name first, where reordering would be wrong.
    rows = [
        row
        for row in datasets.read_rows("capstone_shop")
        if row.country_code not in ("HU", "VN", "SG")
    ]
    names = {row.name for row in rows if row.variant == "unchanged" and row.name_id}
    return sorted(
        names - {name for group in _LOOSE_KEY_COLLISIONS for pair in group for name in pair}
    )


def generate_lists(seed: int) -> ChallengeLists:
    """Return two lists of about 110 rows. A true pair has at most one corruption, on one side."""

    def hash_values(*values: object) -> int:
        # Use a hash, because `random` may shuffle differently in another Python release.
        return int.from_bytes(sha256(ascii((seed, *values)).encode()).digest()[:8], "big")

    def build_row(
        name: str, text: str = "", corruption_kind: str = "", year_offset: int = 0
    ) -> ChallengeRow:
        # Use only 12 birth years, so that the year alone identifies nobody.
        return ChallengeRow(
            text or name,
            1980 + (hash_values("born", name) + year_offset) % 12,
            name,
            corruption_kind,
        )

    unused_names = sorted(_load_name_pool(), key=hash_values)
    row_pairs: list[
        tuple[ChallengeRow | None, ChallengeRow | None]
    ] = []  # One row per list, or None.
    for kind in (
        sorted(_CORRUPTIONS_FIXED_BY_KEY, key=hash_values)[:3]
        + sorted(CORRUPTIONS_NEEDING_REPAIR, key=hash_values)[:2]
    ):
        for pattern, transform in CORRUPTIONS[kind][1]:
            eligible_names = (
                candidate
                for candidate in unused_names
                if re.search(pattern, candidate) and transform(candidate) != candidate
            )
            for index, name in enumerate([*islice(eligible_names, 4)]):
                unused_names.remove(name)
                # Leave the first name unmatched, so that corruption does not imply a match.
                row_pairs.append(
                    (build_row(name, transform(name), kind), build_row(name) if index else None)
                )
    row_pairs += [(build_row(name), build_row(name)) for name in unused_names[:50]]
    row_pairs += [(build_row(name), None) for name in unused_names[50:62]]
    # Namesakes: equal names with different birth years.
    row_pairs += [(build_row(name), build_row(name, year_offset=5)) for name in unused_names[62:65]]
    # Namesakes of people who are in a true pair.
    row_pairs += [(build_row(name, year_offset=7), None) for name in unused_names[:3]]
    for group in _LOOSE_KEY_COLLISIONS:
        for name, similar_name in sorted(group, key=hash_values)[:2]:
            row_pairs.append(
                (
                    build_row(name),
                    ChallengeRow(similar_name, build_row(name).birth_year, similar_name),
                )
            )
    for text in _PLACEHOLDERS:
        placeholder_row = ChallengeRow(text, 1980 + hash_values("born", text) % 12, None)
        row_pairs.append((placeholder_row, placeholder_row))

    def build_list(side: int) -> dict[int, ChallengeRow]:
        side_rows = (
            rows[(side + hash_values("side", index)) % 2] for index, rows in enumerate(row_pairs)
        )
        rows = sorted(
            filter(None, side_rows), key=lambda row: hash_values(side, row.text, row.birth_year)
        )
        # Vary the ids by seed, so that the grader detects pairs from an earlier draw.
        return dict(
            enumerate(rows, start=10_000 + 40_000 * side + hash_values("id", side) % 39_000)
        )

    shop, club = build_list(0), build_list(1)
    club_ids = {(row.name, row.birth_year): club_id for club_id, row in club.items() if row.name}
    pairs = {
        (shop_id, club_id): row.corruption_kind or club[club_id].corruption_kind
        for shop_id, row in shop.items()
        if row.name and (club_id := club_ids.get((row.name, row.birth_year)))
    }
    return ChallengeLists(shop, club, pairs)


def classify_false_positive(left: ChallengeRow, right: ChallengeRow) -> tuple[str, int]:
    """Return the kind of false positive for these two rows, and the lesson that covers it."""
    if left.name is None or right.name is None:
        return "rows with no name", 8
    if left.name == right.name:
        return "namesakes", 11
    if any({left.name, right.name} == {*pair} for group in _LOOSE_KEY_COLLISIONS for pair in group):
        return "names that differ by an accent or a mark", 7
    return "different names", 8
