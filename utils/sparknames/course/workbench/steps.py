"""Bind the functions of `pipeline` and of the library to the arguments of the current job."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from sparknames import FORMS, Contract, audit, group_pairs, link, read_table, write_table
from sparknames.backends.columns import quote_column_name
from sparknames.course.ui.markup import MAX_VALUE_LENGTH
from sparknames.course.workbench import pipeline
from sparknames.course.workbench.calls import PipelineStep, create_call, reference_variable
from sparknames.course.workbench.decisions import Decisions, Pair
from sparknames.course.workbench.evidence import pair_evidence
from sparknames.course.workbench.open_file import OpenFile
from sparknames.files import Export

POLICIES = ("match_key", "clean_name", *FORMS)
MANUAL_REASON = "chosen by hand"
# The first lines of the script that the panels show.
IMPORTS = """from pyspark.sql import DataFrame, SparkSession, Window, functions as F
from sparknames import Contract, audit, clean_name, group_pairs, link, match_key
from sparknames import normalize, problems, read_table, small_frame, write_table"""

_SPARK, _FIRST, _SECOND = map(reference_variable, ("spark", "first", "second"))
_PAIRS, _DECIDED, _GROUPS = map(reference_variable, ("pairs", "decided", "groups"))
_NOTES, _JOINED, _OUTCOMES = map(reference_variable, ("notes", "joined", "outcomes"))
_RESULT, _CONTRACT = map(reference_variable, ("result", "contract"))


def build_load_step(file: OpenFile, path: str) -> PipelineStep:
    read_call = create_call(file.role, read_table, _SPARK, path, **file.options)
    df = reference_variable(file.role)
    calls = (
        replace(read_call, override=file.to_dataframe),
        create_call(file.role, pipeline.add_row_numbers, df, id_column=file.id_column),
    )
    return PipelineStep(f"Loading the {file.role} file", calls)


def build_audit_step(file: OpenFile, load_step: PipelineStep) -> PipelineStep:
    call = create_call(
        f"{file.role}_audit", audit, reference_variable(file.role), [*file.name_columns]
    )
    return PipelineStep(f"Auditing the {file.role} file", (call,), (load_step,))


def build_affected_rows_step(
    file: OpenFile, load_step: PipelineStep, column: str, problem: str
) -> PipelineStep:
    df = reference_variable(file.role)
    call = create_call(
        "affected",
        pipeline.find_affected_rows,
        df,
        quote_column_name(column),
        problem,
        id_column=file.id_column,
    )
    return PipelineStep("Listing the rows", (call,), (load_step,))


def build_key_step(file: OpenFile, load_step: PipelineStep, policy: str) -> PipelineStep:
    df, name_columns = reference_variable(file.role), [*map(quote_column_name, file.name_columns)]
    calls = (
        create_call(
            file.role,
            pipeline.add_keys,
            df,
            name_columns,
            policy,
            clean_column=file.clean_column,
            key_column=file.key_column,
        ),
        create_call(
            f"{file.role}_counts", pipeline.count_keys, df, name_columns, key_column=file.key_column
        ),
    )
    return PipelineStep(f"Making keys for the {file.role} file", calls, (load_step,))


def build_link_step(
    decisions: Decisions, key_steps: Sequence[PipelineStep], policy: str
) -> PipelineStep:
    files, calls = decisions.files, []
    evidence = pair_evidence(files[0].list_evidence(), files[-1].list_evidence())
    tables = [reference_variable(file.role) for file in files]
    if policy != "match_key":
        hash_column = f"the spelling under {policy}"
        evidence.append((hash_column, hash_column))
        calls = [
            create_call(
                f"{file.role}_hashed", pipeline.add_key_hash, df, file.key_column, hash_column
            )
            for file, df in zip(files, tables, strict=True)
        ]
        tables = [reference_variable(call.target) for call in calls]
    columns: dict[str, Any] = {"name": [*files[0].name_columns], "id": files[0].id_column}
    left_ids, right_ids = decisions.held_ids
    if decisions.same_list:
        left_ids = right_ids = left_ids | right_ids
    else:
        columns |= {"right_name": [*files[1].name_columns], "right_id": files[1].id_column}
    calls.append(create_call("pairs", link, *tables, **columns, also=evidence))
    calls.append(create_call("pairs", pipeline.checkpoint_pairs, _PAIRS))
    if left_ids or right_ids:
        calls.append(
            create_call("pairs", pipeline.hold_matches, _PAIRS, sorted(left_ids), sorted(right_ids))
        )
    calls.append(create_call("best_first", pipeline.sort_by_score, _PAIRS))
    return PipelineStep("Finding pairs", tuple(calls), tuple(key_steps))


def build_group_step(link_step: PipelineStep, decisions: Decisions) -> PipelineStep:
    rows = [(*pair, decision) for pair, decision in decisions.by_pair.items()]
    calls = [
        create_call("decided", pipeline.add_decisions, _SPARK, _PAIRS, decisions=rows),
        create_call("groups", group_pairs, _DECIDED, same_list=decisions.same_list),
    ]
    rejected_pairs = [
        (f"{left_id} {right_id}", _describe_pair(decisions.files, (left_id, right_id)))
        for left_id, right_id, decision in rows
        if decision == "no"
    ]
    if rejected_pairs:
        calls.append(
            create_call("groups", pipeline.describe_conflicts, _SPARK, _GROUPS, rejected_pairs)
        )
    calls.append(create_call("group_list", pipeline.list_groups, _GROUPS))
    return PipelineStep("Grouping", tuple(calls), (link_step,))


def build_outcome_step(files: Sequence[OpenFile], group_step: PipelineStep) -> PipelineStep:
    same_list = len(files) == 1
    calls = [create_call("notes", pipeline.build_notes, _DECIDED, _GROUPS, same_list=same_list)]
    if not same_list:
        first_id, second_id = (file.id_column for file in files)
        calls += [
            create_call(
                "joined", pipeline.join_files, _FIRST, _SECOND, _DECIDED, first_id, second_id
            ),
            create_call(
                "outcomes", pipeline.build_outcomes, _JOINED, _NOTES, manual_reason=MANUAL_REASON
            ),
        ]
    return PipelineStep("Sorting out the rows", tuple(calls), (group_step,))


def build_export_step(
    files: Sequence[OpenFile],
    outcome_step: PipelineStep,
    first_file_decisions: Decisions,
    policy: str,
    column_names: list[str],
    path: str,
    writer: Callable[..., Export],
) -> PipelineStep:
    """Build the last step, which shows a call of `write_table` and runs `writer` instead."""
    if len(files) == 1:
        comment = ""
        calls = [
            create_call(
                "result",
                pipeline.build_one_file_export,
                _FIRST,
                _NOTES,
                files[0].id_column,
                column_names,
            )
        ]
    else:
        comment = "name_group is about the first file alone."
        link_step = build_link_step(first_file_decisions, (), policy)
        calls = [
            *link_step.calls,
            *build_group_step(link_step, first_file_decisions).calls,
            create_call(
                "result",
                pipeline.build_two_file_export,
                _FIRST,
                _SECOND,
                _OUTCOMES,
                _GROUPS,
                first_id=files[0].id_column,
                second_id=files[1].id_column,
                column_names=column_names,
            ),
        ]
    write_call = create_call("export", write_table, _RESULT, path, contract=_CONTRACT)
    calls.append(create_call("contract", Contract.of, _SPARK, policy))
    calls.append(replace(write_call, override=writer))
    return PipelineStep("Collecting", tuple(calls), (outcome_step,), comment)


def _describe_pair(files: Sequence[OpenFile], pair: Pair) -> str:
    return " and ".join(
        f"{file.get_name(row_id)[:MAX_VALUE_LENGTH]} "
        f"(row {file.get_row_number(row_id)} of {file.path.name})"
        for file, row_id in zip((files[0], files[-1]), pair, strict=True)
    )
