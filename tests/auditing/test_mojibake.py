import pytest
from pyspark.sql import functions as F

from sparknames import small_frame
from sparknames.auditing.mojibake import MOJIBAKE_MARKERS, MOJIBAKE_PATTERNS


@pytest.mark.parametrize("name", MOJIBAKE_PATTERNS)
def test_pattern_matches_garbled_example_but_not_original(spark, name):
    pattern, original, garbled = MOJIBAKE_PATTERNS[name]
    encodings = ("cp1252", "cp1251", "mac_roman")
    assert garbled in [original.encode().decode(encoding, "replace") for encoding in encodings]
    assert any(character in MOJIBAKE_MARKERS for character in garbled)
    texts = small_frame(spark, [(original,), (garbled,)], "name string")
    assert [row[0] for row in texts.select(F.col("name").rlike(pattern)).collect()] == [False, True]
