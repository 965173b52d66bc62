"""Write lesson 11's two customer lists: python tools/make_near_matches.py [OUTPUT_DIRECTORY].

Each row records its source person. That column is the ground truth, so this script must not use a
key from `sparknames`.
"""

import random
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from faker import Faker
from make_capstone import strip_accents, to_nfc
from make_data import write_csv

SEED = 11
SHOP_ROWS, CLUB_ROWS = 1000, 500
LOCALES = "en_US en_IN es_ES de_DE fr_FR pt_BR cs_CZ tr_TR sv_SE it_IT ru_RU"
SAMPLE_SIZE = 60  # Per name pool. It is small, so that many different people share a word.
YEARS = range(1950, 2005)
MISSING_YEAR_RATE, WRONG_YEAR_RATE = 0.12, 0.01  # Fractions of rows; chosen, not measured.


@dataclass(frozen=True)
class NameParts:
    given: str
    middle: str
    family: str
    second_family: str

    def __str__(self) -> str:
        return f"{self.given} {self.family}"

    def format_with_middle(self, middle: str) -> str:
        return f"{self.given} {middle} {self.family}"


def add_typo(word: str, rng: random.Random) -> str:
    """Return `word` with a letter dropped, doubled, or transposed with the next."""
    index = rng.randrange(1, len(word) - 1)
    letter, next_letter = word[index], word[index + 1]
    return (
        word[:index]
        + rng.choice([next_letter, letter + letter + next_letter, next_letter + letter])
        + word[index + 2 :]
    )


def shorten_word(word: str) -> str:
    return word[:4] if len(word) > 6 else word


# Returns candidate pairs of spellings. A pair of equal spellings is resampled.
SpellingGenerator = Callable[[NameParts, random.Random], list[tuple[str, str]]]

# True matches. The counts reproduce each kind's frequency among 1,704 real variants of authors'
# names (ACL Anthology, name_variants.yaml, May 2022), as measured in tests/tools.
DIFFERENCES: dict[str, tuple[int, SpellingGenerator]] = {
    "middle initial": (
        78,
        lambda parts, _: [(str(parts), parts.format_with_middle(f"{parts.middle[0]}."))],
    ),
    "extra name": (
        52,
        lambda parts, _: [
            (str(parts), parts.format_with_middle(parts.middle)),
            (str(parts), f"{parts} {parts.second_family}"),
        ],
    ),
    "accents": (51, lambda parts, _: [(str(parts), strip_accents(str(parts)))]),
    "spacing or punctuation": (
        39,
        lambda parts, _: [
            (f"{parts} {parts.second_family}", f"{parts}-{parts.second_family}"),
            (
                parts.format_with_middle(parts.middle),
                f"{parts.given}{parts.middle.lower()} {parts.family}",
            ),
            (
                parts.format_with_middle(f"{parts.middle[0]}."),
                parts.format_with_middle(parts.middle[0]),
            ),
        ],
    ),
    "typo": (
        22,
        lambda parts, rng: [
            (str(parts), f"{add_typo(parts.given, rng)} {parts.family}"),
            (str(parts), f"{parts.given} {add_typo(parts.family, rng)}"),
        ],
    ),
    "letter case": (19, lambda parts, _: [(str(parts), f"{parts.given} {parts.family.upper()}")]),
    "word as initial": (
        12,
        lambda parts, _: [
            (
                parts.format_with_middle(parts.middle),
                parts.format_with_middle(f"{parts.middle[0]}."),
            )
        ],
    ),
    "short form": (
        12,
        lambda parts, _: [(str(parts), f"{shorten_word(parts.given)} {parts.family}")],
    ),
    "other": (
        11,
        lambda parts, _: [
            (str(parts), f"{parts.given} {parts.second_family}"),
            (f"{parts.given[:3]} {parts.family}", parts.format_with_middle(f"{parts.middle[0]}.")),
        ],
    ),
    "word order": (4, lambda parts, _: [(str(parts), f"{parts.family} {parts.given}")]),
}

# Hard negatives: two people, one in each list, whose names are as similar as those of a true match.
NON_MATCHES: list[tuple[int, SpellingGenerator]] = [
    (6, lambda parts, _: [(str(parts), str(parts).upper())]),
    (8, lambda parts, _: [(str(parts), parts.format_with_middle(parts.middle))]),
    (
        8,
        lambda parts, _: [
            (
                parts.format_with_middle(f"{parts.middle[0]}."),
                parts.format_with_middle(f"{parts.second_family[0]}."),
            )
        ],
    ),
]
SIMILAR_GIVEN_NAMES = """Daniel/Daniela Mario/Maria Paul/Paula Eric/Erica Jan/Jon Julian/Julia
Francesco/Francesca Marta/Berta Anil/Sunil Tim/Tom Louis/Louise Karin/Karim"""


def generate_name_parts(rng: random.Random) -> Iterator[NameParts]:
    """Yield unique (given, family) combinations, so that no namesake arises by accident."""
    pools = []
    for locale in LOCALES.split():
        faker = Faker(locale)
        for sex in ("female", "male"):
            faker.seed_instance(SEED)
            samples = (
                {to_nfc(faker.format(f"{part}_name_{sex}")) for _ in range(SAMPLE_SIZE)}
                for part in ("first", "last")
            )
            pools.append(
                [sorted(filter(re.compile(r"\w{4,}").fullmatch, sample)) for sample in samples]
            )
    seen = set()
    while True:
        given, family = rng.choice(pools)
        parts = NameParts(*rng.sample(given, 2), *rng.sample(family, 2))
        if (unaccented := strip_accents(str(parts))) not in seen:
            seen.add(unaccented)
            yield parts


def main(output_directory: Path) -> None:
    rng = random.Random(SEED)
    name_parts = generate_name_parts(rng)

    def sample_name_pair(generate_spellings: SpellingGenerator) -> list[str]:
        while True:
            names = rng.sample(rng.choice(generate_spellings(next(name_parts), rng)), 2)
            if names[0] != names[1]:
                return names

    # Each person's name in the shop, name in the club, and the difference between the two.
    people: list[tuple[str | None, str | None, str | None]] = []
    for difference, (count, generate_spellings) in DIFFERENCES.items():
        people += [
            (shop_name, club_name, difference)
            for shop_name, club_name in (sample_name_pair(generate_spellings) for _ in range(count))
        ]
    similar_pairs = [
        sample_name_pair(generate_spellings)
        for count, generate_spellings in NON_MATCHES
        for _ in range(count)
    ]
    family_names = (parts.family for parts in name_parts if parts.family.isascii())
    for pair, family in zip(SIMILAR_GIVEN_NAMES.split(), family_names, strict=False):
        similar_pairs.append([f"{given} {family}" for given in pair.split("/")])
    for shop_name, club_name in similar_pairs:
        people += [(shop_name, None, None), (None, club_name, None)]

    def sample_unmatched_name() -> str:
        """Return a name of two or three words, so that a third word does not imply a match."""
        return rng.choice(sample_name_pair(rng.choice([*DIFFERENCES.values()])[1]))

    rows_per_list = sum(name is not None for name, _, _ in people)
    people += [(sample_unmatched_name(), None, None) for _ in range(SHOP_ROWS - rows_per_list)]
    people += [(None, sample_unmatched_name(), None) for _ in range(CLUB_ROWS - rows_per_list)]
    rng.shuffle(people)
    years = [rng.choice(YEARS) for _ in people]

    def perturb_year(year: int) -> int | None:
        weights = [MISSING_YEAR_RATE, WRONG_YEAR_RATE, 1 - MISSING_YEAR_RATE - WRONG_YEAR_RATE]
        return rng.choices([None, year + 1, year], weights)[0]

    for side, (name, first_id) in enumerate([("shop", 1), ("club", 5001)]):
        rows = [
            (person[side], perturb_year(year), person_id, person[2])
            for person_id, (person, year) in enumerate(zip(people, years, strict=True), start=1)
            if person[side]
        ]
        rng.shuffle(rows)
        rows_with_ids = [(row_id, *row) for row_id, row in enumerate(rows, start=first_id)]
        columns = ["id", "name", "born", "person_id", "difference"]
        write_csv(output_directory / f"near_{name}.csv", columns, rows_with_ids)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1] / "data")
