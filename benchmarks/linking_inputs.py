"""Generate two lists of Faker names to link, with ground truth for the matches."""

import random
import unicodedata
from collections.abc import Callable, Sequence
from importlib import import_module
from itertools import accumulate

import pandas as pd

LATIN_LOCALES = (  # noqa: SIM905
    "en_US en_GB en_IE en_NZ en_IN de_DE de_CH fr_FR es_ES es_MX es_CO pt_BR it_IT nl_NL nl_BE "
    "pl_PL cs_CZ hu_HU ro_RO sv_SE fi_FI no_NO da_DK tr_TR id_ID"
).split()
COMMON_NAME = "Anna Schmidt"


def load_names(locales: Sequence[str], attribute: str) -> list[str]:
    providers = [import_module(f"faker.providers.person.{locale}").Provider for locale in locales]
    return sorted({name for provider in providers for name in getattr(provider, attribute)})


def sample_names(pool: list[str], count: int, rng: random.Random) -> list[str]:
    """Sample with Zipf-like weights, as in a real population: the top name has about 1%."""
    weights = accumulate(1 / (rank + 12) for rank in range(len(pool)))
    return rng.choices(rng.sample(pool, len(pool)), cum_weights=list(weights), k=count)


def add_typo(name: str, rng: random.Random) -> str:
    index, letter = rng.randrange(len(name) - 1), rng.choice(name.replace(" ", "")).lower()
    first, second = name[index], name[index + 1]
    replacements = [second, letter + second, first + letter + second, second + first]
    return name[:index] + rng.choice(replacements) + name[index + 2 :]


def remove_accents(name: str) -> str:
    return "".join(
        character
        for character in unicodedata.normalize("NFD", name)
        if not "\u0300" <= character <= "\u036f"
    )


def _make_variant(given: str, family: str, middle: str, rng: random.Random) -> str:
    name = f"{given} {family}"
    generators: list[Callable[[], str]] = [
        lambda: name,
        lambda: name.upper(),
        lambda: remove_accents(name),
        lambda: f"{given} {middle[0]}. {family}",
        lambda: f"{given} {middle} {family}",
        lambda: f"{family}, {given}",
        lambda: f"{given[0]}. {family}",
        lambda: f"{given[:4]} {family}",
        lambda: given + family,
        lambda: add_typo(name, rng),
    ]
    return rng.choices(generators, weights=[25, 10, 10, 15, 8, 7, 4, 4, 2, 15])[0]()


def generate_lists(
    row_count: int,
    locales: Sequence[str] = LATIN_LOCALES,
    common_fraction: float = 0,
    seed: int = 2027,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a left and a right table. Half of the right rows have a true match, in `partner`.

    The fraction `common_fraction` of each table has the name COMMON_NAME.
    """
    rng = random.Random(seed)
    given, middle = (
        sample_names(load_names(locales, "first_names"), 2 * row_count, rng) for _ in range(2)
    )
    family = sample_names(load_names(locales, "last_names"), 2 * row_count, rng)
    names = [
        f"{given_name} {family_name}" for given_name, family_name in zip(given, family, strict=True)
    ]
    match_count = row_count // 2
    variants = [
        _make_variant(given[index], family[index], middle[index], rng)
        for index in range(match_count)
    ]
    left = pd.DataFrame({"id": range(row_count), "name": names[:row_count]})
    right = pd.DataFrame(
        {"id": range(row_count), "name": variants + names[row_count + match_count :]}
    )
    right["partner"] = right["id"].where(right["id"] < match_count, -1)
    for table in (left, right):
        table.loc[row_count - int(row_count * common_fraction) :, "name"] = COMMON_NAME
    return left, right
