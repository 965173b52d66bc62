"""Verify the statements in lesson 13's text on more inputs than its own examples."""

import hashlib
import hmac
from base64 import b64encode

import regex
from pyspark.sql import functions as F

from sparknames import small_frame
from sparknames.course.widgets.sorting_widget import compute_ranks
from tests.support.text_samples import generate_random_texts


def test_default_collation_sorts_by_code_point(lesson_spark):
    names = sorted(
        {*generate_random_texts(36), "\uff5e", "\U00020bb7"}
    )  # UTF-16 would swap these two.
    assert compute_ranks(names, ["UTF8_BINARY"]) == [list(range(1, len(names) + 1))]


def test_collations_sort_as_the_lesson_states(lesson_spark):
    for collation, names in [
        ("UNICODE", [" z", "rene", "RENE", "ren\u00e9", "REN\u00c9", "Renee"]),
        ("de", ["Ober", "\u00d6lz", "Otten", "Zoe"]),
        ("sv", ["Zoe", "\u00c5s", "\u00c4rling", "\u00d6berg"]),
    ]:
        assert compute_ranks(names, [collation]) == [list(range(1, len(names) + 1))], collation


def test_collation_se_is_northern_sami_not_swedish(small_data_spark):
    assert (
        small_data_spark.sql("FROM collations() |> WHERE name = 'se'").first().LANGUAGE
        == "Northern Sami"
    )


def test_sha2_and_hmac_equal_pythons_digests_of_the_utf8_bytes(small_data_spark):
    names = generate_random_texts(30)
    tokens = small_frame(small_data_spark, zip(names), "name string").select(
        F.sha2(F.collate("name", "UNICODE_CI_AI"), 256), F.base64(F.hmac(F.lit("s3cret"), "name"))
    )
    for name, (digest, keyed_digest) in zip(names, tokens.collect(), strict=True):
        assert digest == hashlib.sha256(name.encode()).hexdigest()
        assert keyed_digest == b64encode(hmac.digest(b"s3cret", name.encode(), "sha256")).decode()


def test_secret_literal_appears_in_the_query_plan(small_data_spark, capsys):
    names = small_data_spark.range(1).select(F.col("id").cast("string").alias("name"))
    names.select(F.sha2(F.concat(F.lit("s3cret"), "name"), 256).alias("token")).explain()
    assert "s3cret" in capsys.readouterr().out


def test_mask_hides_only_digits_and_letters_that_have_case(small_data_spark):
    text = "Bob 42 \u00c9\u00df Иван Ελένη 王鹏 김민준 "
    text += "ليلى דוד प्रिया ヤマダ สมชาย \u0663\U00010400\U00020bb7"
    masks = F.mask("name"), F.mask("name", otherChar=F.lit("*"))
    masked, starred = (
        small_frame(small_data_spark, [(text,)], "name string").select(*masks).collect()[0]
    )
    for category, mask_character in [("Lu", "X"), ("Ll", "x"), ("Nd", "n")]:
        text = regex.sub(rf"\p{{{category}}}", mask_character, text)
    assert (masked, starred) == (text, regex.sub("[^Xxn]", "*", text))
