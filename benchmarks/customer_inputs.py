"""Generate a customer table with duplicates, households and ground truth."""

import random
from dataclasses import dataclass, replace
from datetime import date, timedelta

import pandas as pd

from benchmarks.linking_inputs import (
    LATIN_LOCALES,
    add_typo,
    load_names,
    remove_accents,
    sample_names,
)

EVIDENCE_COLUMNS = ("email", "phone", "born", "postcode")

_NICKNAMES = {
    **{"Andrew": "Andy", "William": "Bill", "Robert": "Bob", "Elizabeth": "Liz", "James": "Jim"},
    **{"Margaret": "Peggy", "Michael": "Mike", "Richard": "Dick", "Katherine": "Kate"},
    **{"José": "Pepe", "Francisco": "Paco", "Giuseppe": "Beppe", "Johannes": "Hans"},
}
_DOMAINS = ("example.com", "example.org", "example.net")
_PHONE_FORMATS = ("({}) {}-{}", "{}-{}-{}", "{}{}{}", "+1 {} {} {}", "{}.{}.{}")
_DATE_FORMATS = ("%Y-%m-%d", "%Y-%m-%d", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y")
# For each column: the fraction of blank values, the fraction of dummy values, and those values.
_MISSING_VALUES = {
    "email": (0.15, 0.02, ("noemail@example.com", "n/a", "shop@example.com")),
    "phone": (0.20, 0.02, ("0000000000", "999-999-9999", "202-555-0100")),
    "born": (0.15, 0.02, ("1900-01-01", "01/01/1970")),
    "postcode": (0.05, 0.01, ("00000", "99999")),
}


@dataclass(frozen=True)
class _Person:
    given: str
    family: str
    email: str
    phone: int
    born: date
    postcode: int


class _Generator:
    def __init__(self, row_count: int, seed: int) -> None:
        self.rng = rng = random.Random(seed)
        self.given_names, self.family_names = (
            sample_names(load_names(LATIN_LOCALES, attribute), 2 * row_count, rng)
            for attribute in ("first_names", "last_names")
        )

    def create_email(self, given: str, family: str) -> str:
        given, family = ("".join(remove_accents(name).lower().split()) for name in (given, family))
        prefix = self.rng.choice([f"{given}.{family}", given[0] + family, given, "user"])
        return f"{prefix}{self.rng.randrange(10**6)}@{self.rng.choice(_DOMAINS)}"

    def create_phone(self) -> int:
        return self.rng.randrange(2_000_000_000, 10**10)

    def create_postcode(self) -> int:
        return 1000 + 7 * int(14_000 * self.rng.random() ** 2)

    def create_person(self) -> _Person:
        given, family = self.given_names.pop(), self.family_names.pop()
        born = date(1940, 1, 1) + timedelta(self.rng.randrange(66 * 365))
        email = self.create_email(given, family)
        return _Person(given, family, email, self.create_phone(), born, self.create_postcode())

    def create_relative(self, person: _Person) -> _Person:
        """Return a member of the same household: 3% are twins, and 2% have the same name."""
        other, rng = self.create_person(), self.rng
        chance = rng.random()
        given = person.given if chance < 0.02 else other.given
        return replace(
            person,
            given=given,
            born=person.born if chance > 0.97 else other.born,
            phone=person.phone if rng.random() < 0.5 else other.phone,
            email=person.email if rng.random() < 0.15 else self.create_email(given, person.family),
        )

    def create_duplicate(self, person: _Person) -> tuple[_Person, str]:
        """Return the person as registered a second time, and the name as typed then."""
        rng, given, family = self.rng, person.given, person.family
        name = f"{given} {family}"
        weighted_names = {
            "same": (40, name),
            "upper": (8, name.upper()),
            "accents": (6, remove_accents(name)),
            "reordered": (6, f"{family}, {given}"),
            "middle": (6, f"{given} {rng.choice('ABCDEJLMRS')}. {family}"),
            "title": (3, f"Dr. {name}"),
            "typo": (16, add_typo(name, rng)),
            "nickname": (7, f"{_NICKNAMES.get(given, given[:3] + rng.choice(['', 'y']))} {family}"),
            "initial": (3, f"{given[0]}. {family}"),
            "new surname": (5, f"{given} {self.family_names.pop()}"),
        }
        weights, names = zip(*weighted_names.values(), strict=True)
        changed = replace(
            person,
            email=self.create_email(given, family) if rng.random() < 0.15 else person.email,
            phone=self.create_phone() if rng.random() < 0.10 else person.phone,
            postcode=self.create_postcode() if rng.random() < 0.10 else person.postcode,
            born=person.born + timedelta(rng.randrange(1, 9) * (rng.random() < 0.02)),
        )
        return changed, rng.choices(names, weights)[0]

    def format_row(self, person_id: int, person: _Person, name: str) -> dict[str, object]:
        rng, digits = self.rng, str(person.phone)
        row: dict[str, object] = {
            "person_id": person_id,
            "name": name,
            "email": person.email.upper() if rng.random() < 0.05 else person.email,
            "phone": rng.choice(_PHONE_FORMATS).format(digits[:3], digits[3:6], digits[6:]),
            "born": person.born.strftime(rng.choice(_DATE_FORMATS)),
            "postcode": str(person.postcode).zfill(rng.choice([5, 5, 0])),
        }
        for column, (blank_fraction, dummy_fraction, dummies) in _MISSING_VALUES.items():
            if (chance := rng.random()) < blank_fraction + dummy_fraction:
                row[column] = rng.choice((None, "") if chance < blank_fraction else dummies)
        return row


def generate_customers(row_count: int, seed: int = 2027) -> pd.DataFrame:
    """Return `id`, `person_id`, `name` and EVIDENCE_COLUMNS. A fifth of the rows are duplicates.

    A fifth of the people live in the household of another person in the table.
    """
    generator = _Generator(row_count, seed)
    rng, people = generator.rng, [generator.create_person()]
    while len(people) < row_count - row_count // 5:
        is_relative = rng.random() < 0.2
        people.append(
            generator.create_relative(people[-1]) if is_relative else generator.create_person()
        )
    rows = [
        generator.format_row(index, person, f"{person.given} {person.family}")
        for index, person in enumerate(people)
    ]
    for index in rng.choices(range(len(people)), k=row_count // 5):
        rows.append(generator.format_row(index, *generator.create_duplicate(people[index])))
    rng.shuffle(rows)
    return pd.DataFrame(rows).rename_axis("id").reset_index()


def measure_matches(customers: pd.DataFrame, pairs: pd.DataFrame) -> tuple[float, float, int]:
    """Return the recall and the precision of the verdict `match`, and the rows to review."""
    person_ids, matches = customers["person_id"], pairs[pairs["verdict"] == "match"]
    is_true = matches["left_id"].map(person_ids) == matches["right_id"].map(person_ids)
    row_counts = person_ids.value_counts()
    true_pair_count = (row_counts * (row_counts - 1) // 2).sum()
    return is_true.sum() / true_pair_count, is_true.mean(), len(pairs) - len(matches)
