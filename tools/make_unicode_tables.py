"""Write sparknames/keys/unicode_tables.json from the Unicode properties in Spark's ICU4J.

The tables are committed, not looked up at run time, so that a key does not depend on which
Java or Python happens to run it.
"""

import json
import re
from pathlib import Path
from typing import Any

from sparknames import start_spark
from sparknames.backends import jvm
from sparknames.keys.unicode_data import ucd

OUTPUT_PATH = Path(__file__).parents[1] / "utils" / "sparknames" / "keys" / "unicode_tables.json"

# Every Python since 3.9 includes Unicode 13, so only later characters need tables.
AFTER_UNICODE_13 = "[[:assigned:]-[:age=13.0:]]"

SET_PATTERNS = {
    "white_space": "[:White_Space:]",
    "control": "[[:Cc:]-[:White_Space:]]",
    # The interlinear annotation characters are invisible too, but lack the property.
    "ignorable": r"[[:Default_Ignorable_Code_Point:]\uFFF9-\uFFFB]",
    "joiner_or_selector": "[[:Join_Control:][:Variation_Selector:]]",
    "mark": "[:M:]",
    "reorderable_mark": "[:^lccc=0:]",
    "dash": "[:Dash:]",
    "letter_or_digit": "[[:L:][:N:]]",
    "replaced_ideograph": "[[:Ideographic:]&[:NFC_Quick_Check=No:]]",
    "latin_or_greek": r"[[[:sc=Latin:][:sc=Greek:]]&[\u0000-\uFFFF]]",
    "accent": "[[:M:]&[[:blk=Diacriticals:][:blk=Diacriticals_Ext:]"
    "[:blk=Diacriticals_Sup:][:blk=Half_Marks:]]-[:Default_Ignorable_Code_Point:]]",
    "arabic_or_hebrew_mark": "[[:Mn:]&[[:scx=Arabic:][:scx=Hebrew:]]-[:blk=Diacriticals:]]",
    "newer_in_normalization": f"[[[:^NFKD_Inert:][:^NFC_Inert:]]&{AFTER_UNICODE_13}]",
}


def get_ranges(icu: Any, pattern: str) -> list[tuple[int, int]]:
    unicode_set = icu.text.UnicodeSet(pattern)
    return [
        (unicode_set.getRangeStart(index), unicode_set.getRangeEnd(index))
        for index in range(unicode_set.getRangeCount())
    ]


def get_characters(icu: Any, pattern: str) -> list[str]:
    return [
        chr(code) for first, last in get_ranges(icu, pattern) for code in range(first, last + 1)
    ]


def build_ascii_letter_map(icu: Any) -> dict[str, str]:
    """Map each Latin letter that has no decomposition to the one ASCII letter typed for it."""
    to_ascii = icu.text.Transliterator.getInstance("Latin-ASCII")
    folded_letters = (
        "[[:sc=Latin:]&[:Ll:]&[:NFD_Quick_Check=Yes:]-[:Changes_When_NFKC_Casefolded:]-[a-z]]"
    )
    name_pattern = re.compile(
        r"LATIN SMALL LETTER (?:DOTLESS |BARRED |OPEN )?([A-Z])(?: BAR| WITH .*)?"
    )
    table = {}
    for letter in get_characters(icu, folded_letters):
        name_match = name_pattern.fullmatch(ucd.name(letter))
        ascii_letter = (
            name_match.group(1) if name_match else to_ascii.transliterate(letter)
        ).lower()
        if re.fullmatch("[a-z]", ascii_letter):
            table[letter] = ascii_letter
    return table


def build_tables() -> dict[str, Any]:
    icu = jvm.get_icu_package()
    foldable_characters = get_characters(icu, f"[[:Changes_When_Casefolded:]&{AFTER_UNICODE_13}]")
    return {
        "unicode": jvm.get_versions()["unicode"],
        "sets": {
            name: " ".join(f"{first:X}-{last:X}" for first, last in get_ranges(icu, pattern))
            for name, pattern in SET_PATTERNS.items()
        },
        "plain_letters": build_ascii_letter_map(icu),
        "newer_case_folding": {
            character: icu.lang.UCharacter.foldCase(character, True)
            for character in foldable_characters
        },
    }


if __name__ == "__main__":
    start_spark(small_data=True)
    OUTPUT_PATH.write_text(json.dumps(build_tables(), indent=1) + "\n", encoding="ascii")
