"""A Python reference implementation of each task, written from its wording, not its solution.

A column exercise has a function of one row's values. A table exercise has a function of its tables
as lists of rows, which returns the rows of its `expected` columns. The three keys come from the
library's Python backend, because the tasks name them.
"""

import hashlib
import unicodedata
from collections import Counter, defaultdict
from functools import cache, partial
from itertools import pairwise
from urllib.parse import unquote_to_bytes

import regex

from sparknames.backends.udf import get_python_function
from tests.course.lessons.collation import compute_sort_key

FORMS = ("NFC", "NFD", "NFKC", "NFKD")
clean_name, match_key, loose_key = (
    cache(get_python_function(name)) for name in ("clean_name", "match_key", "loose_key")
)


def propagate_null(function):
    return lambda *values: None if None in values else function(*values)


@propagate_null
def normalize(form, text):
    return unicodedata.normalize(form, text)


to_nfc, to_nfd, to_nfkc = (partial(normalize, form) for form in FORMS[:3])


def trim(text):
    return (text or "").strip(" ")


def has_category(char, prefixes):
    return unicodedata.category(char).startswith(tuple(prefixes.split()))


def has_letter_or_digit(text):
    return any(has_category(char, "L N") for char in text)


def has_script(char, script):
    return bool(regex.match(rf"\p{{{script}}}", char))


def split_graphemes(text):
    return regex.findall(r"\X", text)


def hash_text(text):
    return hashlib.sha256(text.encode()).hexdigest()


def group_rows(rows, get_key):
    """Group by a key of the last value of each row. A NULL key forms no group."""
    groups = defaultdict(list)
    for row in rows:
        if (key := get_key(row[-1])) is not None:
            groups[key].append(row)
    return groups


def get_exact_key(text):
    return text


def left_join_ids(left, right, get_key):
    right_rows_by_key = group_rows(right, get_key)
    return [
        (row[0], right_row[0])
        for row in left
        for right_row in right_rows_by_key.get(get_key(row[1]), [[None]])
    ]


def count_spellings(rows, get_key, get_spelling):
    """Return (key, number of spellings) for each key with more than one."""
    groups = group_rows(rows, get_key).items()
    counts = [(key, len({get_spelling(row[-1]) for row in group})) for key, group in groups]
    return [(key, count) for key, count in counts if count > 1]


def is_plausible(name):
    is_allowed = all(has_category(char, "L M") or char in " .-'\u2019" for char in name)
    return is_allowed and any(has_category(char, "L") for char in name)


def classify_relation(left, right):
    for label, convert in [("identical", str), ("canonical", to_nfc), ("compatible", to_nfkc)]:
        if None not in (left, right) and convert(left) == convert(right):
            return label
    return "different"


def remove_format_characters(text):
    return "".join(char for char in text if not has_category(char, "Cf"))


def remove_latin_marks(name):
    result = ""
    for char in to_nfd(name):
        if not (result and has_category(char, "M") and has_script(result[-1], "Latin")):
            result += char
    return to_nfc(result)


def has_mixed_scripts(name):
    pairs = [*pairwise(name), *pairwise(name[::-1])]
    return any(has_script(left, "Latin") and has_script(right, "Cyrillic") for left, right in pairs)


def lower_in_turkish(text):
    return to_nfc(trim(text)).replace("I", "\u0131").replace("\u0130", "i").lower()


def is_same_name(*names):
    punctuation = str.maketrans("\u2019\u00b4\u2011\u2013", "''--")
    texts = [remove_format_characters(name).translate(punctuation) for name in names]
    left, right = (to_nfkc(text).casefold().split() for text in texts)
    return left == right and has_letter_or_digit("".join(left))


def find_pairs_to_review(shop, club):
    exact_keys = group_rows(club, match_key)
    unmatched = [row for row in shop if match_key(row[1]) not in exact_keys]
    return [pair for pair in left_join_ids(unmatched, club, loose_key) if pair[1] is not None]


def assign_group_ids(rows):
    groups = group_rows(rows, match_key)
    return [(*row, min(groups.get(match_key(row[1]), [row]))[0]) for row in rows]


@propagate_null
def compute_edit_distance(left, right):
    previous_row = [*range(len(right) + 1)]
    for row_index, left_char in enumerate(left, start=1):
        current_row = [row_index]
        for index, right_char in enumerate(right):
            substitution = previous_row[index] + (left_char != right_char)
            current_row.append(min(substitution, previous_row[index + 1] + 1, current_row[-1] + 1))
        previous_row = current_row
    return previous_row[-1]


def find_rare_pairs(shop_words, club_words):
    word_counts = Counter(word for _, word in shop_words)
    rare_rows = [row for row in shop_words if word_counts[row[1]] <= 2]
    return {
        pair for pair in left_join_ids(rare_rows, club_words, get_exact_key) if pair[1] is not None
    }


@propagate_null
def compute_overlap(*keys):
    texts = [regex.sub("[\u0300-\u036f.]", "", to_nfd(key)) for key in keys]
    left, right = ({*regex.split("[ -]+", text)} for text in texts)
    return len(left & right) / len(left | right)


def compare_addresses(*addresses):
    left, right = (trim(address).casefold() for address in addresses)
    return "unknown" if "" in (left, right) else "same" if left == right else "different"


def swap_name(name):
    parts = trim(name).split(",")
    return f"{trim(parts[1])} {parts[0]}" if len(parts) == 2 and all(parts) else trim(name)


def find_nickname(name):
    nickname, closing_bracket, _ = name.partition("(")[2].partition(")")
    return nickname if closing_bracket else None


def find_order_numbers(comment):
    tails = (comment or "").split("#")[1:]
    return filter(None, (tail.removesuffix(tail.lstrip("0123456789")) for tail in tails))


def sort_in_swedish(rows):
    return sorted(
        rows, key=lambda row: (row[1] is None, compute_sort_key(row[1] or "", "sv"), row[0])
    )


def look_up_tokens(export, guesses):
    names = group_rows(guesses, propagate_null(lambda name: hash_text(to_nfd(name.lower()))))
    return [(order, *guess) for order, token in export for guess in names.get(token, [[None]])]


def mask_name(name):
    graphemes = split_graphemes(trim(name))
    return graphemes[0] + "****" if len(graphemes) >= 3 else "*****"


def decode_line(name, encoding):
    line = (name or "").encode(encoding)
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252")


def repair_mojibake(text):
    """Reimplement lesson 14's `repair`, which its tasks refer to."""
    to_byte = {
        bytes([byte]).decode("cp1252", "ignore") or chr(byte): byte for byte in range(0x80, 0xA0)
    }
    if not regex.search(r"[ÂÃÄÅ]|â€|á[º»]|\P{ASCII}{4}", text):
        return text
    try:
        return bytes(to_byte.get(char, ord(char)) for char in text).decode("utf-8")
    except ValueError:
        return text


def restore_name(name):
    return name if repair_mojibake(name) == name else restore_name(repair_mojibake(name))


def decode_address(email):
    if regex.search("%(?![0-9A-Fa-f]{2})", email):
        return email
    try:
        return unquote_to_bytes(email).decode("utf-8")
    except UnicodeDecodeError:
        return email


def classify_damage(name):
    name = name or ""
    if {*name, *repair_mojibake(name)} & {"?", "\ufffd"}:
        return "lost"
    return "unchanged" if repair_mojibake(name) == name else "repairable"


def count_non_name_characters(rows):
    text = "".join(name or "" for _, name in rows)
    return Counter(char for char in text if char != " " and not has_category(char, "L M")).items()


def find_fan_out_keys(shop, club):
    left, right = (Counter(key for _, key in rows if key is not None) for rows in (shop, club))
    return [(key, left[key] * right[key]) for key in left if left[key] * right[key] > 1]


def find_failing_countries(joined):
    total_counts = Counter(code for code, _ in joined)
    matched_counts = Counter(code for code, club_id in joined if club_id is not None)
    return [
        (code, matched_counts[code] / total)
        for code, total in total_counts.items()
        if 4 * matched_counts[code] < 3 * total
    ]


# These references return NULL if any input is NULL.
_NULL_PROPAGATING = {
    "00-loud_name": str.upper,
    "01-quiet_name": lambda name: trim(name).lower(),
    "01-is_british": lambda code: trim(code) in ("GB", "gb", "Gb", "gB"),
    "01-same_email": lambda left, right: trim(left).casefold() == trim(right).casefold(),
    "01-stripped": lambda name: name.strip(" \t\u00a0\u3000"),
    "02-serial": lambda code: "".join(code.split("-")[2:]),
    "02-domain": lambda email: email.partition("@")[2] if "@" in email else None,
    "02-mentions_refund": lambda comment: "refund" in comment.casefold(),
    "02-last_word": lambda name: trim(name).split(" ")[-1],
    "02-plausible_name": is_plausible,
    "03-padding": lambda name: name.count(" ") - trim(name).count(" "),
    "03-badge": lambda name: "".join(split_graphemes(trim(name))[:3]),
    "04-nfc_length": lambda name: len(to_nfc(name)),
    "04-not_nfc": lambda name: not unicodedata.is_normalized("NFC", name),
    "04-index_letter": lambda name: to_nfd(name)[:1],
    "05-country": lambda code: trim(to_nfkc(code)).upper(),
    "05-loses_detail": lambda name: not unicodedata.is_normalized("NFKC", to_nfc(name)),
    "05-found": lambda name, query: to_nfkc(query).casefold() in to_nfkc(name).casefold(),
    "06-key_sql": lambda name: to_nfkc(name).lower(),
    "06-guarded": lambda name, form: (
        normalize(form.upper(), name) if form.upper() in FORMS else None
    ),
    "07-same_letters": lambda left, right: left.casefold() == right.casefold(),
    "07-single_spaced": lambda name: " ".join(remove_format_characters(name).split()),
    "07-unaccented": remove_latin_marks,
    "07-mixed": has_mixed_scripts,
    "07-same_in_turkish": lambda left, right: lower_in_turkish(left) == lower_in_turkish(right),
    "08-or_null": lambda name: name if has_letter_or_digit(name) else None,
    "08-same_name": is_same_name,
    "09-decomposed": to_nfd,
    "09-initial": lambda name: name.strip(" ")[:1].upper(),
    "11-similarity": lambda left, right: (
        1 - compute_edit_distance(left, right) / max(len(left), len(right))
        if left or right
        else None
    ),
    "12-padded": lambda name: name.ljust(20, "."),
    "12-suggested": lambda typed, stored: stored.casefold().startswith(typed.casefold()),
    "12-swapped": swap_name,
    "12-nickname": find_nickname,
    "13-first_shelf": lambda name: compute_sort_key(trim(name), "de") < compute_sort_key("M", "de"),
    "14-restored": restore_name,
    "14-address": decode_address,
}

REFERENCES = {name: propagate_null(function) for name, function in _NULL_PROPAGATING.items()} | {
    "00-lost_orders": lambda orders, customers: (
        (names := group_rows(customers, get_exact_key))
        and [row for row in orders if row[1] not in names]
    ),
    "01-per_country": lambda rows: Counter(
        trim(code).upper() for _, code in rows if trim(code)
    ).items(),
    "03-needs_review": lambda code: len(trim(code)) != 2,
    "03-too_big": lambda rows: [
        (name, len(name.encode()) - 20) for (name,) in rows if name and len(name.encode()) > 20
    ],
    "04-with_customer": partial(left_join_ids, get_key=to_nfc),
    "04-spelled_twice": lambda rows: count_spellings(rows, to_nfc, get_exact_key),
    "05-first_relation": classify_relation,
    "05-for_review": lambda rows: [row[:1] for row in count_spellings(rows, to_nfkc, to_nfd)],
    "06-orders_sql": partial(left_join_ids, get_key=to_nfkc),
    "06-delivered": lambda name, form: normalize((form or "NFC").upper(), name),
    "08-with_club": partial(left_join_ids, get_key=match_key),
    "08-to_review": find_pairs_to_review,
    "08-grouped": assign_group_ids,
    "09-not_nfc": lambda name: name is not None and not unicodedata.is_normalized("NFC", name),
    "09-stale": lambda rows: [row[:1] for row in rows if row[2] != match_key(row[1])],
    "09-survivors": lambda rows: {(row[-1],) for row in assign_group_ids(rows)},
    "10-dotted_key": match_key,
    "10-is_changed": lambda name: clean_name(name) != name,
    "10-shared_keys": lambda rows: [
        (key, len(group)) for key, group in group_rows(rows, match_key).items() if len(group) >= 2
    ],
    "10-to_review": lambda rows: [row[:1] for row in count_spellings(rows, loose_key, match_key)],
    "10-newcomers": lambda signups, members: (
        (keys := group_rows(members, match_key))
        and [row[:1] for row in signups if match_key(row[1]) not in keys]
    ),
    "11-edits": lambda left, right: compute_edit_distance(match_key(left), match_key(right)),
    "11-rare_pairs": find_rare_pairs,
    "11-overlap": lambda left, right: compute_overlap(match_key(left), match_key(right)),
    "11-evidence": compare_addresses,
    "12-full_name": lambda *parts: " ".join(filter(None, map(trim, parts))) or None,
    "12-mentioned": lambda rows: [
        (row_id, number) for row_id, comment in rows for number in find_order_numbers(comment)
    ],
    "13-swedish_list": sort_in_swedish,
    "13-name_token": lambda name: hash_text(to_nfc(trim(name).upper())) if trim(name) else None,
    "13-look_up": look_up_tokens,
    "13-screen_name": mask_name,
    # CSV does not tell the empty string from NULL.
    "14-read_export": lambda rows: [(postcode, name or None) for postcode, name in rows],
    "14-read_mixed": lambda rows: [(decode_line(*row),) for row in rows],
    "14-state": classify_damage,
    "15-odd_characters": count_non_name_characters,
    "15-crowded_keys": find_fan_out_keys,
    "15-failing": find_failing_countries,
}
