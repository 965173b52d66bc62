"""Combine the pairs from `link` with the user's decisions, in memory and without Spark."""

from collections import defaultdict
from itertools import pairwise

import pyarrow as pa

from sparknames.course.workbench.decisions import Decisions, Pair
from sparknames.course.workbench.steps import MANUAL_REASON

RowReference = tuple[int, int]  # The file's index (0 or 1) and the row id.


class PairReview:
    def __init__(self, sorted_pairs: pa.Table, decisions: Decisions) -> None:
        self.source_table, self.decisions = sorted_pairs, decisions
        self._right_side = int(not decisions.same_list)
        self.reasons: dict[Pair, str] = {}
        self.proposed: dict[str, dict[Pair, None]] = {"match": {}, "review": {}}
        self._proposals_by_reason: dict[str, list[Pair]] = defaultdict(list)
        self.uncompared: list[RowReference] = []
        self._matches_by_row: dict[RowReference, list[Pair]] = defaultdict(list)
        columns = sorted_pairs.select(["left_id", "right_id", "verdict", "reason"]).to_pydict()
        for left_id, right_id, verdict, reason in zip(*columns.values(), strict=True):
            if left_id is None or right_id is None:
                self.uncompared.append((0, left_id) if left_id else (self._right_side, right_id))
                continue
            self.reasons[pair := (left_id, right_id)] = reason
            self.proposed[verdict][pair] = None
            if verdict == "review":
                self._proposals_by_reason[reason].append(pair)
            for reference in self.get_row_references(pair) if verdict == "match" else ():
                self._matches_by_row[reference].append(pair)

    def get_row_references(self, pair: Pair) -> tuple[RowReference, RowReference]:
        return (0, pair[0]), (self._right_side, pair[1])

    def get_reason(self, pair: Pair) -> str:
        return self.reasons.get(pair, MANUAL_REASON)

    def list_undecided_with_same_reason(self, pair: Pair) -> list[Pair]:
        """Return the undecided proposals whose reason is that of the proposal `pair`."""
        pairs = (
            self._proposals_by_reason[self.reasons[pair]] if pair in self.proposed["review"] else []
        )
        return [other for other in pairs if other not in self.decisions.by_pair]

    def find_connected_rows(self, row: RowReference, excluded_pair: Pair) -> list[RowReference]:
        """Return the rows that matches and accepted pairs connect to `row`.

        The search does not follow `excluded_pair`.
        """
        queue, visited, accepted_by_row = [row], {row}, self._index_accepted_pairs()
        for reference in queue:
            for pair in self._list_linking_pairs(reference, accepted_by_row):
                unvisited = (
                    set(self.get_row_references(pair)) - visited if pair != excluded_pair else set()
                )
                visited |= unvisited
                queue += unvisited
        return sorted(queue[1:])

    def remove_from_group(self, row: RowReference) -> bool:
        """Reject every pair that links `row` to its group, and return whether there was any.

        Within one list, the row's former neighbours are linked to each other, so they stay grouped.
        """
        pairs = self._list_linking_pairs(row, self._index_accepted_pairs())
        neighbour_ids = (
            sorted({row_id for pair in pairs for row_id in pair} - {row[1]})
            if not self._right_side
            else []
        )
        neighbour_links = {
            pair: "yes" for pair in pairwise(neighbour_ids) if pair not in self.decisions.by_pair
        }
        self.decisions.record_decisions(dict.fromkeys(pairs, "no") | neighbour_links)
        return bool(pairs)

    def _index_accepted_pairs(self) -> dict[RowReference, list[Pair]]:
        accepted_by_row = defaultdict(list)
        for pair, decision in self.decisions.by_pair.items():
            for reference in self.get_row_references(pair) if decision == "yes" else ():
                accepted_by_row[reference].append(pair)
        return accepted_by_row

    def _list_linking_pairs(
        self, row: RowReference, accepted_by_row: dict[RowReference, list[Pair]]
    ) -> list[Pair]:
        undecided_matches = [
            pair for pair in self._matches_by_row.get(row, ()) if pair not in self.decisions.by_pair
        ]
        return undecided_matches + accepted_by_row.get(row, [])
