"""Derive wrong regular expressions from a right one, by changing one token or adding context."""

import re
from collections import Counter

_ESCAPE = r"\\[pP]\{\w+\}|\\u\w{4}|\\x\w\w|\\."
_CLASS_MEMBER = re.compile(rf"{_ESCAPE}|.")
_TOKEN = re.compile(
    rf"\(\?U\)|\(\?<?[=!][^)]*\)|\[(?:\\.|[^\]])+\]|\{{\d+,\d+\}}|{_ESCAPE}|.", re.DOTALL
)
# Each replacement is valid both inside and outside a class, since Java nests classes.
_CLASS_REPLACEMENTS = {
    r"\p{L}": ["[A-Za-z]", r"[\p{Lu}\p{Ll}]", r"[\p{L}&&[\x00-\uffff]]", r"[\p{L}\p{M}]"],
    r"\p{M}": [r"\p{Mn}", r"[\p{Mn}\p{Mc}]", r"[\u0300-\u036f]", r"[\p{M}\p{Sk}]"],
    r"\p{N}": ["[0-9]", r"\p{Nd}"],
    r"\p{Cf}": [r"[\u200b-\u200f\ufeff\u00ad]", r"[\p{Cf}&&[\x00-\uffff]]", r"\p{C}"],
    r"\p{IsLatin}": ["[A-Za-z]", r"[\p{IsLatin}&&\p{Ll}]", r"\p{L}", r"[\p{IsLatin}\d]"],
    r"\p{IsCyrillic}": ["[А-я]", r"\p{InCyrillic}", r"[\p{L}&&\P{IsLatin}]"],
    r"\d": ["[1-9]", "[0-8]", r"\w", r"\p{Nd}"],
    r"\s": [r"[ \t\r\n]", r"[\p{Zs}\t\r\n]", r"[\s_]"],
    r"\X": [".", r"(?:\P{M}\p{M}*)"],
    " ": [r"\s", r"\p{Zs}"],
}
_QUANTIFIER_REPLACEMENTS = {
    "+": ["", "*", "{2,}", "{1,2}", "{1,12}"],
    "*": ["", "?", "+", "{0,6}"],
    "{1,3}": ["{1,2}", "{1,4}", "{2,3}"],
}
_ADDED_MEMBERS = [r"\d", "_", ",", r"\-", r"\.", " ", r"\P{ASCII}"]
_CONTEXTS = ["^(?:{})", "(?:{})$", r"(?<!\S)(?:{})", r"(?:{})(?!\S)", r"(?<!\w)(?:{})"]
_CONTEXTS += [r"(?:{})(?!\w)"]


def is_pattern(text):
    return bool(re.search(r"\\|\[\^|\{\d", text))


def _mutate_class(token):
    """Yield (name, class) with a member dropped, replaced or added."""
    opening = "[^" if token.startswith("[^") else "["
    members = _CLASS_MEMBER.findall(token[len(opening) : -1])
    for index, member in enumerate(members):
        prefix, suffix = opening + "".join(members[:index]), "".join(members[index + 1 :]) + "]"
        yield f"drop {member!a} from a class", prefix + suffix if members[1:] else "."
        for replacement in _CLASS_REPLACEMENTS.get(member, []):
            yield f"{member} to {replacement}", prefix + replacement + suffix
    for member in _ADDED_MEMBERS:
        if member.removeprefix("\\") not in members:
            yield f"add {member} to a class", opening + member + token[len(opening) :]


def _mutate_token(token):
    """Yield (name, replacement) for each change to `token`."""
    if token.startswith("["):
        yield from _mutate_class(token)
    elif token in "^$" or token.startswith(("(?", "\\(", "\\)")) or token in "#,":
        yield f"drop {token}", ""
    for replacement in _QUANTIFIER_REPLACEMENTS.get(token, []) + _CLASS_REPLACEMENTS.get(token, []):
        yield f"{token} to {replacement or 'once'}", replacement
    if lookaround := re.fullmatch(r"(\(\?<?[=!])(.*)\)", token):
        for replacement in _CLASS_REPLACEMENTS.get(lookaround[2], []):
            yield f"{lookaround[2]} to {replacement}", f"{lookaround[1]}{replacement})"


def mutate_pattern(pattern):
    """Yield (name, pattern). A mutation's second occurrence has the name suffix `@2`."""
    tokens, name_counts = _TOKEN.findall(pattern), Counter()
    for index, token in enumerate(tokens):
        for name, replacement in _mutate_token(token):
            name = name.replace("\\\\", "\\").replace("  ", " space ").strip()
            name_counts[name] += 1
            suffix = f" @{name_counts[name]}" if name_counts[name] > 1 else ""
            yield name + suffix, "".join([*tokens[:index], replacement, *tokens[index + 1 :]])
    if tokens.count("(") != tokens.count(")") or tokens[0] == ")":
        return  # A fragment of a pattern has no context or alternatives of its own.
    if "|" in tokens:
        index = tokens.index("|")
        yield "first alternative only", "".join(tokens[:index])
        yield "drop the first alternative", "".join(tokens[index + 1 :])
    for context in _CONTEXTS:
        is_prefix = context.endswith("{})")
        if (tokens[0] != "^") if is_prefix else (tokens[-1] != "$"):
            name = f"{'prefix' if is_prefix else 'suffix'} {context.replace('(?:{})', '')}"
            yield name, context.replace("{}", pattern)
