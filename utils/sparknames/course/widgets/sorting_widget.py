"""The sorting widget: compares how Spark sorts one list of names under several collations."""

import re
from collections.abc import Sequence

from sparknames import small_frame
from sparknames.course import memory
from sparknames.course.ui.controls import Dropdown, TextBox, create_example_picker
from sparknames.course.ui.display import (
    View,
    render_html_table,
    render_paragraph,
    render_text_table,
    render_visible_html,
)
from sparknames.course.ui.escapes import parse_input, to_python_literal, to_sql_literal
from sparknames.course.ui.markup import render_copyable_code, render_note
from sparknames.course.ui.panel import (
    Output,
    Panel,
    create_framed_panel,
    create_live_output,
    create_row,
)
from sparknames.course.ui.templating import Html, render_html
from sparknames.errors import UserFacingError

EXAMPLE_LISTS = {
    "Case, accents and spaces": ["Zoe", "Zo\u00eb", "Zoe\u0308", "ZOE", "Zoe ", " Zoe", "Zofia"],
    "Czech and Spanish": ["Chalupa", "Dvo\u0159\u00e1k", "Holub", "Mu\u00f1oz", "Munro", "Munz"],
    "Several scripts": ["王鹏", "张秀英", "刘桂荣", "김민준", "Иван", "Ελένη", "Zoe"],
    "Only my names": [],
}
EXAMPLE_COLLATIONS = {
    "German and Swedish": "UTF8_BINARY, UNICODE, de, sv",
    "Case and accents": "UNICODE, UNICODE_CI, UNICODE_CI_AI, UTF8_LCASE",
    "Czech, Spanish, Chinese": "UNICODE, cs, es, zh",
}
_MAX_NAMES, _MAX_COLLATIONS = 40, 5
_UNKNOWN_COLLATION_MESSAGE = (
    "Spark has no collation `{}`. Try `UNICODE`, or a language such as `sv` or `sv_CI`."
)
_LEGEND = "Arrows count places moved from the first column. Equal names share a number: a `tie`."


def compute_ranks(names: Sequence[str], collations: Sequence[str]) -> list[list[int]]:
    """Return each name's rank under each collation: 1 plus the count of smaller names."""
    if isinstance(names, str) or not 0 < len(names) <= _MAX_NAMES or None in names:
        raise UserFacingError(f"Give a list of 1 to {_MAX_NAMES} names.")
    if isinstance(collations, str) or not 0 < len(collations) <= _MAX_COLLATIONS:
        raise UserFacingError(f"Give a list of 1 to {_MAX_COLLATIONS} collations.")
    for collation in collations:
        if not re.fullmatch(r"\w{1,40}", collation, re.ASCII):  # Prevents SQL injection below.
            raise UserFacingError(_UNKNOWN_COLLATION_MESSAGE.format(collation[:40]))
    # Array functions on one local row need no Spark job, unlike a sort or a window function.
    one_row = small_frame(memory.lesson_spark(), [(list(names),)], "names array<string>")
    rank_template = "transform(names, a -> 1 + size(filter(names, b -> b COLLATE `{}` < a)))"
    try:
        return list(one_row.selectExpr(*map(rank_template.format, collations)).collect()[0])
    except Exception as error:  # PySpark has no specific exception class for this error.
        if match := re.search(r"COLLATION_INVALID_NAME\] The value (\w+)", str(error)):
            # Drop Spark's misleading suggestion, such as `se` (Northern Sami) for `sv_SE`.
            raise UserFacingError(_UNKNOWN_COLLATION_MESSAGE.format(match[1])) from None
        raise


def sorting_table(names: Sequence[str], collations: Sequence[str]) -> View:
    """Return a table of `names` sorted under each collation, with ties and rank changes marked."""
    all_ranks = compute_ranks(names, collations)
    html_rows: list[list[Html]] = [[] for _ in names]
    text_rows: list[list[str]] = [[] for _ in names]
    for collation_ranks in all_ranks:
        sorted_rows = sorted(zip(collation_ranks, all_ranks[0], names, strict=True))
        for row_index, (rank, first_rank, name) in enumerate(sorted_rows):
            annotations = ["tie"] if collation_ranks.count(rank) > 1 else []
            if rank != first_rank:
                arrow = "\N{UPWARDS ARROW}" if rank < first_rank else "\N{DOWNWARDS ARROW}"
                annotations.append(f"{arrow}{abs(rank - first_rank)}")
            annotation_html = [t" <small><b>{annotation}</b></small>" for annotation in annotations]
            html_rows[row_index].append(
                render_html(t"<small>{rank}.</small> {render_visible_html(name)}{annotation_html}")
            )
            text_rows[row_index] += [" ".join([f"{rank}.", *annotations]), name]
    text_headers = [header for collation in collations for header in ("", collation)]
    return View(
        render_html_table(collations, html_rows), render_text_table(text_headers, text_rows)
    ) + render_paragraph(_LEGEND)


def _render_code(names: Sequence[str], collation: str) -> Html:
    """Render PySpark and SQL that sort `names` under `collation`, which must be validated."""
    python_rows = ", ".join(f"({to_python_literal(name)},)" for name in names)
    sql_rows = ", ".join(f"({to_sql_literal(name)})" for name in names)
    show_call = f"show({_MAX_NAMES}, truncate=False)"
    python_html = render_copyable_code(
        "PySpark",
        f'spark.createDataFrame(\n    [{python_rows}],\n    "name string",\n'
        f').orderBy(F.collate("name", "{collation}")).{show_call}',
    )
    query = f"SELECT name\nFROM VALUES {sql_rows} AS t(name)\nORDER BY name COLLATE {collation}"
    sql_html = render_copyable_code("SQL", f'spark.sql(r"""\n{query}\n""").{show_call}')
    note = render_note(f"The code sorts by the last collation in the box, `{collation}`.")
    return render_html(t'{note}<div class="sn-codes">{python_html}{sql_html}</div>')


def sorting_widget(names: Sequence[str] = ("Zoe", "adam", "\u00c5berg", "Bob")) -> Panel:
    """Sort `names` or a preset list, plus names that the learner adds, under chosen collations."""
    name_lists = {"The lesson's names": names, **EXAMPLE_LISTS}
    list_dropdown = Dropdown(options=list(name_lists), description="List")
    names_box = TextBox("Add names", placeholder="Larsson; van Dijk")
    collations_box = TextBox("Collations", EXAMPLE_COLLATIONS["German and Swedish"])
    collations_box.continuous_update = False  # A partly typed collation name would be an error.

    def render_output() -> Html:
        added_names = [
            parse_input(name.strip(" ")) for name in names_box.value.split(";") if name.strip(" ")
        ]
        if not (all_names := [*name_lists[list_dropdown.value], *added_names]):
            return render_note("Type some names in the box above.")
        collations = re.findall(r"[^\s,;]+", collations_box.value)
        return sorting_table(all_names, collations).html + _render_code(all_names, collations[-1])

    hint = "Put `;` between names; `\\u0020` is a space. Press Enter after you type a collation."
    controls = [
        create_row(names_box, list_dropdown),
        create_row(collations_box, create_example_picker(collations_box, EXAMPLE_COLLATIONS)),
    ]
    return create_framed_panel(
        "Sorting",
        [
            *controls,
            Output(render_note(hint)),
            create_live_output(render_output, list_dropdown, names_box, collations_box),
        ],
    )
