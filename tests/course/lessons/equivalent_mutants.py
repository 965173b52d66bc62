"""Equivalent mutants, which the grader accepts, keyed by exercise and by justification."""

TRIMMED_LATER = "A later step removes or ignores the spaces at the ends."
CASE_MAPPED_LATER = "A later step sets or ignores the letter case."
NORMALIZED_LATER = "A later step normalizes at least as much."
IGNORED_BY_KEY = "The key ignores case, padding and composition itself."
STEPS_COMMUTE = "Trimming and changing case do not affect each other."
SAME_EQUIVALENCE = (
    "Two texts are equal in a composed form exactly when they are in its decomposed one."
)
POSITION_ZERO = "Spark reads position 0 as 1."
UNSPECIFIED_INPUT = "It differs only on a kind of value that the task leaves unspecified."
NO_EFFECT = (
    "These changes to the text cannot alter this result for the values that the task specifies."
)
AFFECTS_BOTH_SIDES = "The result compares two texts, and the change affects both alike."
UNIQUE_ROWS = "Each row has its own id, so no two rows are equal."
EMPTY_MATCH = "An empty match changes nothing."
ALREADY_IN_CLASS = "The class has these characters already."

TRIM_LOWER_NFC_MUTANTS = ["add trim", "add lower", "add NFC"]

EQUIVALENTS = {
    "00-loud_name": {CASE_MAPPED_LATER: ["add lower"]},
    "01-quiet_name": {
        TRIMMED_LATER: ["add trim"],
        CASE_MAPPED_LATER: ["add lower"],
        STEPS_COMMUTE: ["trim before lower"],
    },
    "01-is_british": {
        NO_EFFECT: TRIM_LOWER_NFC_MUTANTS,
        STEPS_COMMUTE: ["trim before upper"],
        "In a condition, false and NULL are alike.": ["== to eqNullSafe"],
    },
    "01-same_email": {
        TRIMMED_LATER: ["add trim"],
        CASE_MAPPED_LATER: ["add lower"],
        STEPS_COMMUTE: ["lower before trim", "lower before trim #1", "lower before trim #2"],
        UNSPECIFIED_INPUT: ["lower to upper"],
    },
    "01-stripped": {TRIMMED_LATER: ["add trim"]},
    "01-per_country": {
        CASE_MAPPED_LATER: ["add lower"],
        TRIMMED_LATER: ["add trim"],
        STEPS_COMMUTE: ["trim before upper"],
        "Every other text sorts after the empty string.": ["!= to >"],
        UNIQUE_ROWS: ["distinct before count"],
    },
    "02-serial": {
        "Nothing follows the serial number.": ["4 to 5"],
        "A code has no padding or marks, and its serial number is digits.": [
            *TRIM_LOWER_NFC_MUTANTS,
            "add NFKC",
        ],
    },
    "02-domain": {
        "A domain has at most 253 characters.": ["255 to 254", "255 to 256"],
        "A position is never negative.": ["> to !="],
    },
    "02-mentions_refund": {
        NO_EFFECT: TRIM_LOWER_NFC_MUTANTS,
        "The word has no pattern characters.": ["contains to rlike"],
    },
    "02-last_word": {
        TRIMMED_LATER: ["add trim"],
        "Only the end of the name is read.": ["trim to rtrim"],
    },
    "02-plausible_name": {
        NO_EFFECT: TRIM_LOWER_NFC_MUTANTS,
        ALREADY_IN_CLASS: [r"\p{L} to [\p{L}\p{M}] #1"],
        "The other condition rejects the empty string.": ["+ to *"],
        "Without digits or underscores, some letter is at each end of a word.": [
            *(r"prefix (?<!\w)", r"suffix (?!\w)")
        ],
    },
    "03-padding": {
        AFFECTS_BOTH_SIDES: ["add lower", "add NFC"],
        "A space is one byte.": ["length to octet_length"],
    },
    "03-needs_review": {TRIMMED_LATER: ["add trim"], UNSPECIFIED_INPUT: ["add NFC"]},
    "03-badge": {
        TRIMMED_LATER: ["add trim"],
        "The first match is at the start.": ["drop ^"],
        "It changes only the rule for joined consonants, which the task leaves out.": [
            *(
                r"drop (?=\p{L})",
                "* to ?",
                "* to {0,6}",
                r"\X to (?:\P{M}\p{M}*) #1",
                r"\X to . #1",
            ),
            *(r"\p{L} to [A-Za-z]", r"\p{L} to [\p{Lu}\p{Ll}]", r"\p{L} to [\p{L}\p{M}]"),
            *(r"\p{L} to [\p{L}&&[\x00-\uffff]]", r"prefix (?<!\S)", r"prefix (?<!\w)", "prefix ^"),
            *("suffix $", r"suffix (?!\S)", r"suffix (?!\w)"),
        ],
    },
    "04-nfc_length": {NORMALIZED_LATER: ["add NFC"]},
    "04-not_nfc": {AFFECTS_BOTH_SIDES: ["add trim"]},
    "04-index_letter": {NORMALIZED_LATER: ["add NFC"], POSITION_ZERO: ["1 to 0 #1"]},
    "04-with_customer": {NORMALIZED_LATER: ["add NFC"], SAME_EQUIVALENCE: ["NFC to NFD"]},
    "05-country": {
        TRIMMED_LATER: ["add trim"],
        NORMALIZED_LATER: ["add NFC", "add NFKC"],
        STEPS_COMMUTE: ["trim before upper"],
    },
    "05-loses_detail": {AFFECTS_BOTH_SIDES: TRIM_LOWER_NFC_MUTANTS},
    "05-found": {
        CASE_MAPPED_LATER: ["add lower"],
        NORMALIZED_LATER: ["add NFC", "add NFKC"],
        UNSPECIFIED_INPUT: ["lower to upper"],
    },
    "05-first_relation": {SAME_EQUIVALENCE: ["NFC to NFD", "NFKC to NFKD"]},
    "05-for_review": {NORMALIZED_LATER: ["add NFC"], SAME_EQUIVALENCE: ["NFC to NFD"]},
    "06-key_sql": {CASE_MAPPED_LATER: ["add lower"], NORMALIZED_LATER: ["add NFC", "add NFKC"]},
    "06-orders_sql": {
        NORMALIZED_LATER: ["add NFC", "add NFKC"],
        SAME_EQUIVALENCE: ["NFKC to NFKD"],
    },
    "06-delivered": {NORMALIZED_LATER: ["add NFC"]},
    "06-guarded": {NORMALIZED_LATER: ["add NFC"]},
    "07-same_letters": {UNSPECIFIED_INPUT: ["add lower"]},
    "07-single_spaced": {TRIMMED_LATER: ["add trim"]},
    "07-unaccented": {NORMALIZED_LATER: ["add NFC"], EMPTY_MATCH: ["+ to *"]},
    "07-mixed": {
        NO_EFFECT: TRIM_LOWER_NFC_MUTANTS,
        "The task does not say which script a styled letter or a symbol has.": ["add NFKC"],
    },
    "07-same_in_turkish": {
        TRIMMED_LATER: ["add trim"],
        "A trimmed text keeps its collation.": ["collate before trim"],
        UNSPECIFIED_INPUT: ["add NFC", "add NFKC"],
    },
    "08-or_null": {ALREADY_IN_CLASS: [r"add \d to a class"]},
    "08-same_name": {
        ALREADY_IN_CLASS: [r"add \d to a class"],
        "NFKC writes a fraction or a superscript with decimal digits.": [r"\p{N} to \p{Nd}"],
        TRIMMED_LATER: ["add trim"],
        NORMALIZED_LATER: ["add NFC"],
        SAME_EQUIVALENCE: ["NFKC to NFKD"],
        UNSPECIFIED_INPUT: ["add lower"],
    },
    "08-with_club": {IGNORED_BY_KEY: TRIM_LOWER_NFC_MUTANTS},
    "08-to_review": {
        IGNORED_BY_KEY: TRIM_LOWER_NFC_MUTANTS,
        "A NULL key that the first join removes has no pair in the second.": [
            "== to eqNullSafe",
            "== to eqNullSafe #1",
        ],
    },
    "08-grouped": {IGNORED_BY_KEY: TRIM_LOWER_NFC_MUTANTS},
    "09-initial": {
        TRIMMED_LATER: ["add trim"],
        "Only the start of the name is read.": ["trim to ltrim"],
        POSITION_ZERO: ["1 to 0 #1"],
    },
    "09-not_nfc": {AFFECTS_BOTH_SIDES: ["add trim"]},
    "09-survivors": {IGNORED_BY_KEY: TRIM_LOWER_NFC_MUTANTS},
    "10-dotted_key": {IGNORED_BY_KEY: TRIM_LOWER_NFC_MUTANTS},
    "10-shared_keys": {
        IGNORED_BY_KEY: TRIM_LOWER_NFC_MUTANTS,
        UNIQUE_ROWS: ["distinct before count"],
        "A group has at least one row.": ["> to !="],
    },
    "10-to_review": {IGNORED_BY_KEY: TRIM_LOWER_NFC_MUTANTS},
    "10-newcomers": {IGNORED_BY_KEY: TRIM_LOWER_NFC_MUTANTS},
    "11-edits": {IGNORED_BY_KEY: TRIM_LOWER_NFC_MUTANTS},
    "11-rare_pairs": {
        "Each rare word is in the shop's table, and only once in `rare`.": [
            "inner to right #1",
            "inner to left_semi #1",
        ],
    },
    "11-overlap": {IGNORED_BY_KEY: TRIM_LOWER_NFC_MUTANTS},
    "11-evidence": {
        TRIMMED_LATER: ["add trim"],
        CASE_MAPPED_LATER: ["add lower"],
        STEPS_COMMUTE: ["lower before trim", "lower before trim #1", "lower before trim #2"],
        UNSPECIFIED_INPUT: ["lower to upper"],
    },
    "12-full_name": {TRIMMED_LATER: ["add trim"]},
    "12-padded": {"A name of exactly 20 is the same in both branches.": ["20 to 19 #1", "> to >="]},
    "12-suggested": {CASE_MAPPED_LATER: ["add lower"], UNSPECIFIED_INPUT: ["lower to upper"]},
    "12-swapped": {
        TRIMMED_LATER: ["add trim"],
        UNSPECIFIED_INPUT: [r"space to \p{Zs}", r"space to \s"],
    },
    "12-nickname": {TRIMMED_LATER: ["add trim"], UNSPECIFIED_INPUT: ["+ to *"]},
    "12-mentioned": {NO_EFFECT: TRIM_LOWER_NFC_MUTANTS},
    "13-first_shelf": {
        NO_EFFECT: ["add trim", "add NFC", "trim to ltrim"],
        "The result of `trim` keeps the collation of its argument.": ["collate before trim"],
    },
    "13-swedish_list": {NO_EFFECT: [*TRIM_LOWER_NFC_MUTANTS, "add NFKC"]},
    "13-name_token": {
        TRIMMED_LATER: ["add trim"],
        NORMALIZED_LATER: ["add NFC"],
        STEPS_COMMUTE: ["upper before trim"],
        NO_EFFECT: ["normalize before upper"],
        "Every other text sorts after the empty string.": ["!= to >"],
    },
    "13-look_up": {
        CASE_MAPPED_LATER: ["add lower"],
        NORMALIZED_LATER: ["add NFC"],
        NO_EFFECT: ["normalize before lower"],
    },
    "13-screen_name": {
        TRIMMED_LATER: ["add trim"],
        "The first match is at the start anyway.": ["drop ^"],
    },
    "14-address": {"U+FFFD is no pattern character.": ["contains to rlike"]},
    "14-state": {AFFECTS_BOTH_SIDES: ["add trim"]},
    "15-pairs": {
        IGNORED_BY_KEY: ["add trim", "add NFC"],
        "A row with a NULL id is no pair.": ["inner to left", "inner to right", "inner to full"],
        "No list holds a broken percent escape.": ["drop coalesce #1"],
    },
    "15-odd_characters": {
        NO_EFFECT: ["add trim", "add NFC"],
        ALREADY_IN_CLASS: [r"\p{L} to [\p{L}\p{M}]"],
    },
    "15-crowded_keys": {
        "A key in both lists gives at least one row.": ["> to !="],
        UNIQUE_ROWS: [
            "count to count_distinct",
            "count to count_distinct #1",
            "count to count_distinct #2",
        ],
        "The filter drops a key that one list lacks, as its count is NULL.": [
            *("inner to left", "inner to right", "inner to full")
        ],
    },
}
