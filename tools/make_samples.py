"""Write lesson 10's two sample files: python tools/make_samples.py [OUTPUT_DIRECTORY].

They imitate Excel's exports: one is CSV UTF-8, the other cp1252 with semicolons. The lesson's saved
outputs depend on every byte.
"""

import csv
import random
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from faker import Faker

SEED = 10
MEMBER_COUNT = 120
SIGNUP_COUNT = 40

to_nfd = partial(unicodedata.normalize, "NFD")

EXAMPLE_MEMBERS = [
    "Ren\u00e9e Valk",
    " Mira Voss  ",
    "NULL",
    to_nfd("Ren\u00e9e Valk"),
    None,
    "Tom\u00e1s Pe\u00f1a",
    "MIRA VOSS",
    "Tomas Pena",
    "Ciara O\u2019Dowd",
    "ren\u00e9e\u00a0valk",
    "Ciara O'Dowd",
    "   ",
    "\u5c0f\u91ce\u3000\u82b1",
    "\u5c0f\u91ce \u82b1",
    "Lena\u200b Brook",
    "Lena Brook",
    "Jan M\u00fcller",
    "Jan Muller",
    "\u0633\u0627\u0631\u0629 \u062d\u062f\u0627\u062f\u200f",
    "\u0633\u0627\u0631\u0629 \u062d\u062f\u0627\u062f",
    "L\u00ea Th\u1ecb H\u00e0",
    "L\u00ea Th\u1ecb H\u1ea1",
    "Anne-Marie Roux",
    "Anne Marie Roux",
    "Zo\u00c3\u00ab Marn",
    "P\u0430ul Grant",
    None,
    "-",
]
EXAMPLE_SIGNUPS = [
    "Ren\u00e9e Valk",
    "Mira Voss",
    "TOM\u00c1S PE\u00d1A",
    "\u0160ima Kr\u00f8yer",
    "ciara o\u2019dowd",
    None,
    "Lena M. Brook",
    "Roux, Anne-Marie",
]
LOCALES = ["fr_FR", "de_DE", "es_ES", "en_IE", "sv_SE", "pt_BR", "pl_PL", "el_GR", "uk_UA"]
WESTERN_LOCALE_COUNT = 6  # cp1252 can encode the names of the first six locales.
CITIES = ["Leeds", "Gent", "K\u00f6ln", "M\u00e1laga", "Malm\u00f6", "Cork"]
NOTES = [None] * 6 + ["Paid in cash", "+1 guest", "Moved, new address to follow"]


def write_csv(path: Path, rows: Iterable[Sequence[object]], encoding: str, separator: str) -> None:
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)


def main(output_directory: Path) -> None:
    rng = random.Random(SEED)
    fakers = [Faker(locale) for locale in LOCALES]
    for faker in fakers:
        faker.seed_instance(SEED)

    def perturb_name(name: str) -> str:
        spellings = [name.upper(), name.lower(), f"{name} ", name.replace(" ", "\u00a0")]
        return rng.choice(spellings)

    sampled_names, western_names = [], []
    for number in range(MEMBER_COUNT - len(EXAMPLE_MEMBERS) - 8):
        faker = fakers[number % len(fakers)]
        sampled_names.append(f"{faker.first_name_female()} {faker.last_name_female()}")
        if number % len(fakers) < WESTERN_LOCALE_COUNT:
            western_names.append(sampled_names[-1])
    duplicate_names = [to_nfd(perturb_name(name)) for name in rng.sample(sampled_names, 8)]
    members = [
        (f"{number:05}", name, rng.choice(CITIES), rng.choice(NOTES))
        for number, name in enumerate([*EXAMPLE_MEMBERS, *sampled_names, *duplicate_names], start=1)
    ]

    guests = [f"{faker.first_name_male()} {faker.last_name_male()}" for faker in fakers[:4]]
    member_names = rng.sample(western_names, SIGNUP_COUNT - len(EXAMPLE_SIGNUPS) - len(guests))
    entered_names = [perturb_name(name) if rng.random() < 0.4 else name for name in member_names]
    signups = [(name, rng.randint(1, 4)) for name in [*EXAMPLE_SIGNUPS, *entered_names, *guests]]

    output_directory.mkdir(parents=True, exist_ok=True)
    header = ("member_no", "name", "city", "note")
    write_csv(output_directory / "members.csv", [header, *members], "utf-8-sig", ",")
    write_csv(output_directory / "signups.csv", [("Name", "Seats"), *signups], "cp1252", ";")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1] / "data" / "samples")
