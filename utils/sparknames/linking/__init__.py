"""Find the rows that may be one person, and turn reviewed pairs into groups."""

from sparknames.linking.groups import group_pairs
from sparknames.linking.pairs import link

__all__ = ["group_pairs", "link"]
