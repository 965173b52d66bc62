"""Save the columns and the policy chosen for a file, and restore them for a similar header."""

from sparknames.course.workbench.fingerprints import are_columns_similar, hash_columns
from sparknames.course.workbench.open_file import OpenFile
from sparknames.course.workbench.store import ColumnChoice, DecisionStore


def create_choice(store: DecisionStore, file: OpenFile, policy: str) -> ColumnChoice:
    names = file.cells.column_names
    hashes = dict(zip(names, hash_columns(names), strict=True))
    return ColumnChoice(
        store.allocate_sequence(),
        file.role,
        columns=list(hashes.values()),
        name=[hashes[column] for column in file.name_columns],
        evidence=[hashes.get(column) for column in file.evidence_columns],
        policy=policy,
    )


def restore_choice(store: DecisionStore, file: OpenFile) -> ColumnChoice | None:
    """Apply the choice with the most similar header to `file`, and return that choice."""
    names_by_hash = dict(
        zip(hash_columns(file.cells.column_names), file.cells.column_names, strict=True)
    )

    def rank_choice(choice: ColumnChoice) -> tuple[float, bool, int]:
        jaccard = len(names_by_hash.keys() & choice.columns) / len(
            names_by_hash.keys() | choice.columns
        )
        return jaccard, choice.role == file.role, choice.sequence

    similar_choices = [
        candidate
        for candidate in store.choices.values()
        if are_columns_similar(candidate.columns, names_by_hash)
    ]
    if not (choice := max(similar_choices, key=rank_choice, default=None)):
        return None
    name_columns = [names_by_hash.get(column, "") for column in choice.name]
    has_name_columns = {*name_columns} <= {*file.text_columns}
    file.name_columns = name_columns if has_name_columns else file.name_columns
    file.evidence_columns = [
        names_by_hash.get(column, "") if column else "" for column in choice.evidence
    ]
    if has_name_columns and names_by_hash.keys() >= {*filter(None, choice.evidence)}:
        file.choice_note = "These are the columns that you chose earlier."
    else:
        file.choice_note = (
            "A column that you chose earlier, as name or as evidence, is not in this file. "
            "Choose the columns again."
        )
    return choice
