"""Write the lessons' three CSV files: python tools/make_data.py [OUTPUT_DIRECTORY].

The lessons' saved outputs depend on every byte, so the seed and Faker's version are pinned.
"""

import csv
import random
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path

from faker import Faker

SEED = 15
CUSTOMER_COUNT = 300
ORDER_COUNT = 240
COLUMNS = ["id", "name", "email", "country_code", "product_code", "comment"]

to_nfd = partial(unicodedata.normalize, "NFD")

FIRST_CUSTOMERS = [
    (1, " Alice Smith  ", "Alice.Smith@Example.com", " us", "ELC-2024-0042", "Arrived early."),
    (2, "BOB JONES", "BOB.JONES@EXAMPLE.COM", "gb ", "BKS-2023-0107", "Good value."),
    (3, "Charlie", "charlie@example.com", "CA", "TOY-2024", None),
    (
        4,
        " diana prince  ",
        " diana.prince@example.org ",
        " usa ",
        "HOM-2025-0913",
        "The lamp is lovely, but the box was left in the rain and the manual fell apart.",
    ),
]

# Name as stored, e-mail address, country code. Each row shows one thing that a lesson teaches.
EXAMPLE_CUSTOMERS = [
    ("Jos\u00e9 Garc\u00eda", "jose.garcia@example.com", "ES"),
    ("Zoe\u0308 Martin", "Zoe.Martin@example.org", "fr"),
    ("\tMaria Silva", "maria.silva@example.net", " br "),
    ("Anna\u00a0Nowak\u00a0", "ANNA.NOWAK@EXAMPLE.COM", "PL"),
    ("J\u00fcrgen Strau\u00df", "juergen.strauss@example.com", "de"),
    ("\u0130pek Y\u0131ld\u0131z", "ipek.yildiz@example.org", "TR"),
    ("Fiona McDonald", "Fiona.McDonald@Example.com", "GB"),
    ("Sean O'Brien", "sean.obrien@example.net", "ie "),
    ("Nguy\u1ec5n Th\u1ecb Lan", "lan.nguyen@example.com", "VN"),
    ("\uae40\ubbfc\uc900", "minjun.kim@example.com", "KR"),
    ("So\ufb01a Rossi", "sofia.rossi@example.org", "IT"),
    ("\uff2b\uff45\uff4e\u3000\uff33\uff41\uff54\uff4f", "ken.sato@example.net", "\uff2a\uff30"),
    ("Omar\u200b Haddad", "omar.haddad@example.com", "JO"),
    (None, "guest18@example.com", None),
    ("   ", "guest19@example.com", "  "),
    ("Wulandari", "wulandari@example.org", "id"),
    ("Zo\u00eb Martin", "zoe.martin@example.org", "FR"),
    ("Sofia Rossi", "Sofia.Rossi@example.org", "it"),
    ("Ken Sato", "KEN.SATO@EXAMPLE.NET", "JP"),
    ("E\u0301mile Dubois", "emile.dubois@example.com", "FRA"),
    ("M\u00aa Carmen Ruiz", "carmen.ruiz@example.net", "ES"),
    ("Studio M\u00b2", "hello@example.org", "NL"),
    ("Studio M2", "office@example.net", "AU"),
    ("Anders \u212bberg", "anders.aberg@example.com", "SE"),
    ("Anders \u00c5berg", "Anders.Aberg@example.com", "se"),
    ("\ubc15\uc11c\uc5f0", "seoyeon.park@example.org", "KR"),
    (to_nfd("\ubc15\uc11c\uc5f0"), "Seoyeon.Park@example.org", "kr"),
    ("\u5c71\u7530\u3000\u592a\u90ce", "taro.yamada@example.com", "JP"),
    ("\uff94\uff8f\uff80\uff9e \uff8a\uff85\uff7a", "hanako.yamada@example.net", "JP"),
    ("\u30e4\u30de\u30c0 \u30cf\u30ca\u30b3", "Hanako.Yamada@example.net", "jp"),
    ("Nagy Eszter", "eszter.nagy@example.com", "HU"),
    ("Mary  Ann   Lee", "maryann.lee@example.org", "U"),
    ("Jean-Luc Moreau", "jl.moreau@example.net", "FR"),
    ("Aoife O\u2019Connor", "aoife.oconnor@example.com", "IE"),
    ("Liam D\u00b4Arcy", "liam.darcy@example.org", "IE"),
    ("Sanne van der Berg", None, "nl"),
    ("Ren\u00c3\u00a9e Fournier", "renee.fournier@example.com", "CA"),
    ("\u0410lex Turner", "alex.turner@example.net", "US"),
    ("\u0141ukasz Wr\u00f3bel", "lukasz.wrobel@example.org", "PL"),
    ("S\u00f8ren Kj\u00e6r", "soren.kjaer@example.com", "DK"),
    ("\u1ecc\u0300\u1e63un Ad\u00e9b\u00e1y\u1ecd\u0300", "osun.adebayo@example.net", "NG"),
    ("\u092a\u094d\u0930\u093f\u092f\u093e \u0938\u093f\u0902\u0939", "priya@example.com", "IN"),
    ("\u0639\u0644\u06cc\u200c\u0631\u0636\u0627", "alireza@example.org", "IR"),
    ("\ufeffGrace Okafor", "grace.okafor@example.com", "NG"),
    ("Lena Hoff\u00admann", "lena.hoffmann@example.net", "D3"),
    (None, "guest50@example.org", "US"),
]

# Customer id and the name on the order.
EXAMPLE_ORDERS = [
    (5, "Jose\u0301 Garci\u0301a"),
    (1, "Alice Smith"),
    (2, "Bob Jones"),
    (3, "Charlie"),
    (4, "Diana Prince"),
    (7, "Maria Silva"),
    (8, "Anna Nowak"),
    (9, "J\u00dcRGEN STRAUSS"),
    (10, "IPEK YILDIZ"),
    (11, "\uff26\uff49\uff4f\uff4e\uff41 McDonald"),
    (12, "Sean O\u2019Brien"),
    (13, "Nguye\u0302\u0303n Thi\u0323 Lan"),
    (14, to_nfd("\uae40\ubbfc\uc900")),
    (17, "Omar Haddad"),
    (18, None),
    (20, "Wulandari"),
    (24, "\u00c9mile Dubois"),
    (32, "\u5c71\u7530 \u592a\u90ce"),
    (35, "Eszter Nagy"),
    (41, "Ren\u00e9e Fournier"),
    (42, "Alex Turner"),
    (43, "Lukasz Wrobel"),
]

LOCALES = """en_US fr_FR es_ES de_DE pt_BR cs_CZ tr_TR sv_SE en_IE ru_RU el_GR hi_IN th_TH
vi_VN hu_HU ja_JP ko_KR zh_CN he_IL uk_UA"""
# The locales that put the family name first, each with the separator before the given name.
FAMILY_FIRST_SEPARATORS = {"vi_VN": " ", "hu_HU": " ", "ja_JP": " ", "ko_KR": "", "zh_CN": ""}

COMMENT_SENTENCES = [
    "Arrived early.",
    "Good value.",
    "Just as described.",
    "Please gift wrap it.",
    "The box was damaged.",
    "I would like a refund.",
    "Delivery took two weeks.",
    "My name is misspelled on the invoice.",
    "Leave the parcel with a neighbour if nobody is home.",
    "Tr\u00e8s bon produit, merci.",
    "Gr\u00f6\u00dfe passt genau.",
    "\u3042\u308a\u304c\u3068\u3046\u3054\u3056\u3044\u307e\u3057\u305f\u3002",
    "The rug covers 6 m\u00b2.",
    "Fast delivery \U0001f44d\U0001f3fd",
]


def to_full_width(text: str) -> str:
    wide = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
    return text.translate({**wide, 0x20: 0x3000})


# Changes that typing, forms and pasting make to a name, each with its relative frequency.
TRANSFORM_WEIGHTS: dict[Callable[[str], str], int] = {
    to_nfd: 10,
    lambda name: f" {name}": 2,
    lambda name: f"{name}  ": 2,
    str.upper: 3,
    str.lower: 2,
    lambda name: f"{name}\t": 1,
    lambda name: name.replace(" ", "\u00a0"): 2,
    lambda name: name.replace(" ", "  "): 1,
    lambda name: f"{name}\u200b": 1,
    to_full_width: 1,
}


@dataclass
class ShopDataGenerator:
    """Generates, from the seeded `rng`, every value that is not a constant of this module."""

    rng: random.Random

    def perturb_name(self, name: str, probability: float) -> str:
        if self.rng.random() >= probability:
            return name
        return self.rng.choices(list(TRANSFORM_WEIGHTS), list(TRANSFORM_WEIGHTS.values()))[0](name)

    def generate_people(self) -> Iterator[tuple[str, str]]:
        """Yield (name, country code). Names are unique, so equal names identify one person."""
        fakers = {locale: Faker(locale) for locale in LOCALES.split()}
        for faker in fakers.values():
            faker.seed_instance(SEED)
        seen = {name for name, _, _ in EXAMPLE_CUSTOMERS}
        for locale, faker in cycle(fakers.items()):
            sex = self.rng.choice(["female", "male"])
            given, family = faker.format(f"first_name_{sex}"), faker.format(f"last_name_{sex}")
            parts = (family, given) if locale in FAMILY_FIRST_SEPARATORS else (given, family)
            name = unicodedata.normalize(
                "NFC", FAMILY_FIRST_SEPARATORS.get(locale, " ").join(parts)
            )
            if name not in seen:
                seen.add(name)
                yield name, locale[-2:]

    def generate_email(self, customer_id: int) -> str:
        address = f"customer{customer_id}@example.{self.rng.choice(['com', 'org', 'net'])}"
        return self.rng.choices([address, address.upper(), address.title()], [8, 1, 1])[0]

    def perturb_country_code(self, code: str) -> str:
        spellings = [code, code.lower(), f" {code.lower()}", f"{code} ", code[0], "N/A"]
        return self.rng.choices(spellings, [64, 14, 10, 10, 1, 1])[0]

    def generate_product_code(self) -> str:
        category = self.rng.choice(["ELC", "BKS", "TOY", "HOM", "GRD"])
        code = f"{category}-{self.rng.randint(2022, 2025)}-{self.rng.randint(1, 9999):04}"
        return self.rng.choices([code, code[:8], code[:3]], [96, 3, 1])[0]

    def generate_comment(self) -> str | None:
        sentence_count = self.rng.choices([0, 1, 2, 6], [25, 55, 14, 6])[0]
        return " ".join(self.rng.sample(COMMENT_SENTENCES, sentence_count)) or None

    def generate_amount(self) -> str:
        return f"{self.rng.randint(500, 25000) / 100:.2f}"


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def main(output_directory: Path) -> None:
    generator = ShopDataGenerator(random.Random(SEED))
    customers: list[Sequence[object]] = [*FIRST_CUSTOMERS]
    for example in EXAMPLE_CUSTOMERS:
        customers.append(
            (
                len(customers) + 1,
                *example,
                generator.generate_product_code(),
                generator.generate_comment(),
            )
        )

    buyers = []
    customer_ids = range(len(customers) + 1, CUSTOMER_COUNT + 1)
    for customer_id, (name, country) in zip(
        customer_ids, generator.generate_people(), strict=False
    ):
        details = (
            generator.generate_email(customer_id),
            generator.perturb_country_code(country),
            generator.generate_product_code(),
            generator.generate_comment(),
        )
        customers.append((customer_id, generator.perturb_name(name, 0.25), *details))
        buyers.append((customer_id, name))

    sales = list(EXAMPLE_ORDERS)
    for customer_id, name in generator.rng.choices(buyers, k=ORDER_COUNT - len(sales)):
        sales.append((customer_id, generator.perturb_name(name, 0.4)))
    orders = [
        (1001 + index, name, generator.generate_amount(), customer_id)
        for index, (customer_id, name) in enumerate(sales)
    ]

    write_csv(output_directory / "first_customers.csv", COLUMNS, FIRST_CUSTOMERS)
    write_csv(output_directory / "customers.csv", COLUMNS, customers)
    write_csv(
        output_directory / "orders.csv", ["order_id", "name", "amount", "customer_id"], orders
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1] / "data")
