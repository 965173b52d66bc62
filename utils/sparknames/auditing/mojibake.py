r"""Detect mojibake: UTF-8 that was decoded with a single-byte encoding.

UTF-8 encodes a non-ASCII character as a lead byte and one to three continuation bytes
(https://www.rfc-editor.org/rfc/rfc3629#section-3). Decoded individually, these bytes become
character sequences that are rare in real names:

>>> "Renée".encode().decode("cp1252")
'RenÃ©e'

Each pattern, in Java's syntax, matches a lead byte and its continuation bytes as one encoding
decodes them. If a real name could contain that sequence, the pattern requires more context. A test
checks that each pattern matches its example.
"""

from typing import NamedTuple

from sparknames.keys.characters import CharSet


class MojibakePattern(NamedTuple):
    pattern: str
    original: str
    garbled: str


def _decode_continuation_bytes(*encodings: str) -> CharSet:
    """Return the characters to which `encodings` decode UTF-8 continuation bytes."""
    continuation_bytes = bytes(range(0x80, 0xC0))
    return CharSet.from_characters(
        "".join(continuation_bytes.decode(encoding, "ignore") for encoding in encodings)
    )


_WESTERN_CONTINUATIONS = _decode_continuation_bytes("cp1252", "latin-1")
# These can follow an accented letter in real names: Lukáš, MATÚŠ, José’s.
_VALID_AFTER_ACCENT = CharSet.from_characters(
    "ŠšŽžŒœŸ\u00a0\u00ad\u2018\u2019\u201c\u201d\u2013\u2014\u00b4\u00b7«»"
)
# Character classes for trail (continuation) bytes.
_TRAIL, _RARE_TRAIL = (
    _WESTERN_CONTINUATIONS.to_java_regex(),
    (_WESTERN_CONTINUATIONS - _VALID_AFTER_ACCENT).to_java_regex(),
)
_TRAIL_1251 = _decode_continuation_bytes("cp1251").to_java_regex()
_TRAIL_MAC = _decode_continuation_bytes("mac_roman").to_java_regex()

MOJIBAKE_PATTERNS = {
    "accented Latin as windows-1252": MojibakePattern(f"[Â-Å]{_TRAIL}", "Renée", "RenÃ©e"),
    "two bytes after a small letter": MojibakePattern(f"(?<=[a-z])[Æ-ß]{_TRAIL}", "Như", "NhÆ°"),
    "two bytes before a small letter": MojibakePattern(
        f"[Æ-ß]{_RARE_TRAIL}[a-z]", "Șerbu", "È˜erbu"
    ),
    "two bytes, twice": MojibakePattern(f"[Æ-ß]{_TRAIL}[Â-ß]{_TRAIL}", "Ол", "ÐžÐ»"),
    "three or four bytes": MojibakePattern(
        f"[à-ô](?:{_RARE_TRAIL}{_TRAIL}|{_TRAIL}{_RARE_TRAIL})", "Việt", "Viá»‡t"
    ),
    "Cyrillic as windows-1251": MojibakePattern(f"(?:[РС]{_TRAIL_1251}){{3}}", "Оля", "РћР»СЏ"),
    "punctuation as windows-1251": MojibakePattern(f"вЂ{_TRAIL_1251}", "O’Dowd", "OвЂ™Dowd"),
    "accented Latin as windows-1251": MojibakePattern(
        f"(?<=[A-Za-z])[ГДЕ]{_TRAIL_1251}|[ГДЕ]{_TRAIL_1251}[a-z]", "Renée", "RenГ©e"
    ),
    "Latin as Mac Roman": MojibakePattern(f"(?:[√≈ƒ∆◊]|‚Ä|·[∫ª]){_TRAIL_MAC}", "Renée", "Ren√©e"),
    "other scripts as Mac Roman": MojibakePattern(f"(?:[–—ŒœÿŸ]{_TRAIL_MAC}){{2}}", "Ол", "–û–ª"),
}
MOJIBAKE = "|".join(entry.pattern for entry in MOJIBAKE_PATTERNS.values())

# Prefilter: every match contains one of these, and searching for them is much faster.
MOJIBAKE_MARKERS = (
    _WESTERN_CONTINUATIONS | _decode_continuation_bytes("cp1251") | CharSet.from_characters("√≈∆◊ÿ")
)
