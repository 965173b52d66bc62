"""Seeded text that is dense in the characters which normalization and the keys treat specially."""

import json
import random

from sparknames.keys import characters as chars
from tests.support import CASES_DIRECTORY

CHARACTER_POOLS = [
    "abeilnosAEILNS019",
    "abeilnosAEILNS019",
    "    \t\n\u00a0\u3000\u2003\u2028\x85",
    ".'-`,\u00b7\u30fb\u3002\u2026\u2024\uff0e\uff07\uff40\u00a8\u00b8\u02dc\u2033\u037e\u1fef",
    "\u0300\u0301\u0302\u0306\u0307\u0308\u0323\u0327\u0338\u0344\u0345\u1add\u3099\uff9e\u0f73",
    "\u00e9\u00df\u1e9e\u0130\u0131\u00f8\u01ff\u0141\u00e6\u01fd\u00de\u0149\u013f\u1e9a\u212b",
    "\u03a3\u03c2\u03b1\u0390\u1fb3\u1fb7\u1f88\u037a\u0435\u0438\u0439\u0401\u0457\u043a\u0450",
    "\u0627\u0623\u0648\u064a\u06cc\u0649\u06a9\u0640\u064e\u0651\u0653\u0654\ufdfa\ufe71\ufefb",
    "\u05d0\u05e9\u05b8\u05bc\u05c1\ufb2c\u0915\u093c\u094d\u0958\u09c7\u09be\u0e33\u0e39",
    "\u1112\u1161\u11ab\ud55c\ud558\u3131\u115f\u1160\u3164\u30b3\uff7a\u30fc\u5c71\ufa19\U0002f800",
    "\u200b\u200c\u200d\u00ad\ufeff\u034f\u180e\u1820\ufe0f\U000e0100\x00\x1f\u202e",
    "\U0001f3f4\U000e0067\U000e007f\U0001f469\U0001d400\ufb01\u00b2\u2122\u00bd\U00010d50\ua7cb",
    "".join(chars.APOSTROPHE | chars.HYPHEN),
    "".join(chars.BASE_LETTERS),
]


def generate_edge_case_texts(count, seed):
    rng = random.Random(seed)

    def generate_text():
        pools = rng.sample(CHARACTER_POOLS, rng.randint(1, 4))
        return "".join(rng.choice(rng.choice(pools)) for _ in range(rng.randint(0, 8)))

    return [generate_text() for _ in range(count)]


def list_assigned_characters():
    """Return Unicode 17's characters, except surrogates and most Han and private-use ones."""
    ranges = [(0, 0xD7FF), (0xF8FF, 0x200FF), (0x2EBE0, 0x2FA1F), (0x31340, 0x33480)]
    return [*chars.CharSet([*ranges, (0xE0000, 0xE0FFF)])]


def load_cases(kind):
    files = sorted(CASES_DIRECTORY.glob(f"*{kind}.jsonl"))
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]


_NORMALIZATION_POOL = (
    "aeoAsq <&\t\u00e9\u00c5\u212b\u2126\u0301\u0323\u0307\u0302\u0344\u0345"
    "\u200d\ufb01\u00b2\u00b4"
    "\u1100\u1161\u11a8\uac00\u3131\u314f\u3133\uff76\uff9e\u304b\u3099"
    "\u309b\u0958\u093c\u09c7\u09be"
    "\u0f71\u0f73\u0f77"
    "\u0e33\ufdfa\u05d0\u05b8\uf900\U0001d400\U0001f1e9\U00011347\U0001133e\U00016d67"
)


def generate_random_texts(count, seed=5):
    rng = random.Random(seed)
    return ["".join(rng.choices(_NORMALIZATION_POOL, k=rng.randint(1, 8))) for _ in range(count)]
