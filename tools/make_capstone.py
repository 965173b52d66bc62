"""Write the capstone's two customer lists: python tools/make_capstone.py [OUTPUT_DIRECTORY].

Each row records its source person and the variant applied. Those columns are the ground truth, so
this script must not use a key from `sparknames`.
"""

import random
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

from make_data import ShopDataGenerator, to_full_width, to_nfd, write_csv

SEED = 8
SAMPLED_NAME_COUNT = 1100
NAMESAKE_COUNT = 12
FIRST_ID = {"shop": 1, "club": 5001}
COLUMNS = ["id", "name", "country_code", "born", "person_id", "name_id", "variant"]
MISSING_NAMES = [None, None, None, " ", "   ", "\u00a0", "-", "-", "???"]

# Spellings that Faker's names lack. Each first part is combined with each second part.
NAME_PARTS = [
    ("IE", "Niamh|Cian|Orla|Fionn|Clodagh", "O'Dwyer|O'Shea|D'Alton|O'Rourke"),
    ("FR", "Anne-Laure|Jean-Noël|Marie-Ève|Pierre-Yves", "Lebœuf|Caffier|N'Diaye|Saint-Clair"),
    ("US", "Sofia J.|Clifford T.|Wilfred A.|Delfina M.", "Griffin|Whitfield|Lloyd-Hale"),
    ("DE", "Jörg|Käthe|Günter|Rüdiger", "Weißmann|Großer|Müller|Heß"),
    ("PL", "Michał|Łucja|Paweł|Małgorzata", "Wałek|Głowacz|Żak|Dąbek"),
    ("DK", "Bjørn|Sølvi|Jørgen|Åse", "Kjærgaard|Møller|Bæk"),
    ("VN", "Trịnh|Đặng|Phạm", "Thị Huệ|Đức Lộc|Minh Nhật|Ngọc Diệp"),
    ("RO", "Ștefan|Ionuț|Anișoara", "Țurcanu|Roșu|Mureșan"),
    ("RU", "Пётр|Артём|Фёдор|Семён", "Ковалёв|Воробьёв|Зайцев"),
    ("EG", "محمد|سمير|كريم|مريم|ليلى", "حسن|مالك|شريف|بكري"),
    ("IR", "علی\u200cرضا|گل\u200cناز|کیان|نیلوفر", "کریمی|حسن\u200cزاده|نیک\u200cنام|اکبری"),
    ("IL", "דוד|שרה|רחל", "כהן|לוי|בן-עמי"),
    ("JP", "スズキ|ワタナベ|エンドウ|ハセガワ", "ジュン|メグミ|ダイスケ|リョウ"),
    ("JP", "神田|福島|大塚|辻|葛西", "葵|健太|美咲"),
]

# Country, templates of two similar names of different people, and the parts that fill in both.
LOOK_ALIKES = [
    ("IN", "मीना {}", "मोना {}", "शर्मा|जोशी|गुप्ता"),
    ("IN", "कमल {}", "कमला {}", "वर्मा|यादव|मेहता"),
    ("IN", "रीना {}", "रानी {}", "सिंह|पटेल|नायर"),
    ("TH", "นิด {}", "นัด {}", "ทองดี|ศรีสุข|บุญมา"),
    ("TH", "ฝ้าย {}", "ฝาย {}", "แก้วใส|ใจงาม"),
    ("JP", "ゴトウ {}", "コトウ {}", "アキラ|ミホ|ケン"),
    ("JP", "カンダ {}", "カンタ {}", "ナオ|ハルカ"),
    ("JP", "{} ユーキ", "{} ユキ", "サトウ|モリ|イノウエ"),
    ("RU", "{} Зайка", "{} Заика", "Олег|Анна|Иван"),
    ("UA", "{} Ґалаган", "{} Галаган", "Оксана|Тарас"),
    ("KR", "{}민수", "{}민서", "남궁|선우"),
    ("CN", "{}晴", "{}雪", "欧阳|司马"),
    ("EG", "حسن {}", "حسين {}", "فؤاد|سالم"),
    ("VN", "{} Hùng", "{} Hưng", "Lý Văn|Đỗ Minh|Hồ Quốc"),
    ("VN", "{} Thúy", "{} Thùy", "Lý Thị|Đỗ Thanh"),
    ("ES", "{} Peña", "{} Pena", "Iria|Xoán|Uxía"),
    ("SE", "{} Hägg", "{} Hagg", "Nils|Tova"),
    ("US", "Thomas {}", "{} Thomas", "James|Owen|Dean"),
    ("SG", "{0} {0}", "{}", "Li|Wei"),
]

NameTransform = Callable[[str], str]


def to_nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def make_translation(old: str, new: str | list[str]) -> NameTransform:
    table = str.maketrans(dict(zip(old, new, strict=True)))
    return lambda name: name.translate(table)


def make_substitution(pattern: str, new: str) -> NameTransform:
    return lambda name: re.sub(pattern, new, name, count=1)


def to_half_width(name: str) -> str:
    narrow = "".join(map(chr, range(0xFF66, 0xFFA0)))
    wide = unicodedata.normalize("NFKC", "|".join(narrow)).split("|")
    return (
        make_translation("".join(wide), narrow)(to_nfd(name))
        if re.search("[ァ-ヺ]", name)
        else name
    )


def strip_accents(name: str) -> str:
    stripped = to_nfc(re.sub("(?<=[A-Za-zΑ-ω])[\u0300-\u036f]+", "", to_nfd(name)))
    return make_translation("łŁøØđĐıæœ", [*"lLoOdDi", "ae", "oe"])(stripped)


def reorder_marks(name: str) -> str:
    reordered = re.sub("(\u0323)([\u0302\u0306])", r"\2\1", to_nfd(name))
    return name if reordered == to_nfd(name) else reordered


def add_vowel_marks(name: str) -> str:
    for vocalized in ("مُحَمَّد", "سَمِير", "كَرِيم", "حَسَن", "דָּוִד", "שָׂרָה", "רָחֵל", "לֵוִי"):
        name = name.replace("".join(filter(str.isalpha, vocalized)), vocalized)
    return name


def to_mojibake(name: str) -> str:
    return name.encode().decode("cp1252") if re.fullmatch("[ -~à-ü]+", name) else name


# Each variant's transform, its weight among the transforms that alter the name, and the countries
# where it applies (all, if empty). A transform that applies to few names has a higher weight.
VARIANTS: dict[str, tuple[NameTransform, float, str]] = {
    "decomposed": (to_nfd, 15, ""),
    "marks reordered": (reorder_marks, 100, ""),
    "compatibility ideograph": (make_translation("神福塚", "\ufa19\ufa1b\ufa10"), 100, "JP"),
    "padding": (lambda name: f" {name}  ", 2, ""),
    "capitals": (str.upper, 7, ""),
    "small letters": (str.lower, 4, ""),
    "sharp s as SS": (lambda name: name.upper() if "ß" in name else name, 100, ""),
    "tab": (lambda name: f"{name}\t", 1, ""),
    "doubled space": (make_translation(" ", ["  "]), 2, ""),
    "no-break space": (make_translation(" ", "\u00a0"), 2, ""),
    "ideographic space": (make_translation(" ", "\u3000"), 10, "JP"),
    "zero-width space": (lambda name: f"{name}\u200b", 1, ""),
    "byte-order mark": (lambda name: f"\ufeff{name}", 0.4, ""),
    "control character": (lambda name: f"{name}\x7f", 0.2, ""),
    "soft hyphen": (make_substitution("([a-z]{3})([a-z]{3})", "\\1\u00ad\\2"), 1, ""),
    "direction mark": (lambda name: f"\u200f{name}", 3, "EG IR IL"),
    "variation selector": (make_substitution("([辻葛])", "\\1\U000e0100"), 100, ""),
    "non-joiner left out": (make_substitution("\u200c", ""), 60, ""),
    "ligature": (make_substitution("fi", "\ufb01"), 100, ""),
    "full width": (to_full_width, 3, "US IE"),
    "half width": (to_half_width, 60, ""),
    "styled letters": (lambda name: chr(ord(name[0]) + 0x1D3BF) + name[1:], 2, "US"),
    "curly apostrophe": (make_translation("'", "\u2019"), 60, ""),
    "accent as apostrophe": (make_translation("'", "\u00b4"), 60, ""),
    "dash as hyphen": (make_translation("-", "\u2013"), 40, ""),
    "non-breaking hyphen": (make_translation("-", "\u2011"), 30, ""),
    "accents left off": (strip_accents, 15, ""),
    "Greek capitals": (lambda name: strip_accents(name).upper(), 10, "GR"),
    "Turkish capitals": (lambda name: name.replace("i", "İ").upper(), 12, "TR"),
    "cedilla for comma": (make_translation("ȘșȚț", "ŞşŢţ"), 100, ""),
    "yo as ye": (make_translation("ё", "е"), 60, ""),
    "vowel marks": (add_vowel_marks, 60, ""),
    "Arabic keyboard": (make_translation("\u06cc\u06a9", "\u064a\u0643"), 40, ""),
    "hyphen as space": (make_translation("-", " "), 40, ""),
    "apostrophe left out": (make_substitution("'", ""), 40, ""),
    "full stop left out": (make_substitution(r"\.", ""), 100, ""),
    "German spelling": (make_translation("äöü", ["ae", "oe", "ue"]), 25, "DE"),
    "look-alike letter": (make_substitution("a", "\u0430"), 2, "US IE"),
    "mojibake": (to_mojibake, 2, ""),
    "typo": (make_substitution(r"([^\W\d])(?!\1)([^\W\d])$", r"\2\1"), 0.8, ""),
    "word order": (make_substitution(r"^(\S+) (\S+)$", r"\2 \1"), 0.7, ""),
}
# These variants lose no information, so look-alike names that have them remain distinguishable.
LOSSLESS_VARIANTS = ["decomposed", "padding", "doubled space", "no-break space", "half width"]


@dataclass(frozen=True)
class Person:
    name: str
    country: str
    name_id: int
    is_look_alike: bool = False


def generate_people(rng: random.Random) -> list[Person]:
    names = dict(islice(ShopDataGenerator(rng).generate_people(), SAMPLED_NAME_COUNT))
    for country, first_parts, second_parts in NAME_PARTS:
        for parts in product(first_parts.split("|"), second_parts.split("|")):
            names[" ".join(parts)] = country
    look_alikes = {
        to_nfc(template.format(shared_part)): country
        for country, *templates, shared_parts in LOOK_ALIKES
        for shared_part, template in product(shared_parts.split("|"), templates)
    }
    people = [
        Person(name, country, name_id, name in look_alikes)
        for name_id, (name, country) in enumerate((names | look_alikes).items(), start=1)
    ]
    people += rng.sample(people[:SAMPLED_NAME_COUNT], NAMESAKE_COUNT)
    rng.shuffle(people)
    return people


def choose_variant(person: Person, rng: random.Random) -> tuple[str, str]:
    """Apply one random variant to `person.name`, and return the result and the variant's label."""
    weights = {
        (transform(person.name), variant): weight
        for variant, (transform, weight, countries) in VARIANTS.items()
        if transform(person.name) != person.name
        and (not countries or person.country in countries.split())
        and (not person.is_look_alike or variant in LOSSLESS_VARIANTS)
    }
    return rng.choices(list(weights), list(weights.values()))[0]


def generate_records(person: Person, rng: random.Random) -> Iterator[tuple[str, str | None, str]]:
    """Yield (source list, name, variant) for each row of `person`."""
    first_source, second_source = rng.sample(list(FIRST_ID), 2)
    unchanged = person.name, "unchanged"
    if not person.is_look_alike and rng.random() < 0.12:
        yield first_source, *(choose_variant(person, rng) if rng.random() < 0.3 else unchanged)
        return
    yield first_source, *unchanged
    yield second_source, *(choose_variant(person, rng) if rng.random() < 0.7 else unchanged)
    if rng.random() < 0.05:
        yield second_source, *choose_variant(person, rng)


def main(output_directory: Path) -> None:
    rng = random.Random(SEED)
    people = generate_people(rng)
    # Some people have a missing name in one of the two lists.
    eligible_ids = [
        person_id for person_id, person in enumerate(people, start=1) if not person.is_look_alike
    ]
    missing_entries = list(product(FIRST_ID, MISSING_NAMES))
    missing_by_person = dict(
        zip(rng.sample(eligible_ids, len(missing_entries)), missing_entries, strict=True)
    )

    rows_by_source: dict[str, list[tuple[object, ...]]] = {source: [] for source in FIRST_ID}
    for person_id, person in enumerate(people, start=1):
        birth_year = 1950 + person_id * 7 % 55
        records = list(generate_records(person, rng))
        if person_id in missing_by_person:
            missing_source, missing_name = missing_by_person[person_id]
            (other_source,) = FIRST_ID.keys() - {missing_source}
            records = [
                (missing_source, missing_name, "no name"),
                (other_source, person.name, "unchanged"),
            ]
        for source, name, variant in records:
            name_id = None if variant == "no name" else person.name_id
            rows_by_source[source].append(
                (name, person.country, birth_year, person_id, name_id, variant)
            )

    for source, rows in rows_by_source.items():
        rng.shuffle(rows)
        rows_with_ids = [(row_id, *row) for row_id, row in enumerate(rows, start=FIRST_ID[source])]
        write_csv(output_directory / f"capstone_{source}.csv", COLUMNS, rows_with_ids)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1] / "data")
