"""Render the instructor's report as one self-contained HTML page, without scripts."""

from importlib.resources import files

from sparknames.course.progress.report_tables import Cohort, TableRows
from sparknames.course.ui.display import render_html_table, render_paragraph
from sparknames.course.ui.markup import format_count
from sparknames.course.ui.templating import Html, render_html

PAGE_PREFIX = Html(
    '<!doctype html><meta charset="utf-8"><meta name="generator" content="sparknames report">'
)
_CSS = Html(files(__package__).joinpath("report_page.css").read_text(encoding="utf-8"))


def _render_isolated_text(value: object) -> Html:
    return render_html(t"<bdi>{value}</bdi>")


def _render_bar(count: int, max_count: int) -> Html:
    return render_html(
        t'<i>{count}</i><span class="bar" style="--share:{count / max_count:.0%}"></span>'
    )


def _render_section(title: str, description: str, body: Html) -> Html:
    return render_html(
        t"<details open><summary><h2>{title}</h2></summary><p>{description}</p>{body}</details>"
    )


def _render_ranking(table: TableRows, learner_count: int) -> Html:
    rows = [
        [
            _render_isolated_text(title),
            _render_bar(count, learner_count),
            *(render_paragraph(str(cell)).html for cell in other_cells),
        ]
        for title, count, *other_cells in table[1:11]
    ]
    caption = f"The first 10 of {len(table) - 1}." if len(table) > 11 else ""
    return render_html_table(table[0], rows, caption) if rows else Html("<p>None so far.</p>")


def render_page(cohort: Cohort, notes: list[str], csv_digest: str) -> Html:
    header, *rows = (row[:6] for row in cohort.build_learner_table())
    learner_count, votes_html = len(rows), Html()
    for title, question, counts, correct_options in cohort.iterate_votes():
        options = [
            [
                _render_isolated_text(option),
                _render_bar(count, learner_count),
                Html("<b>\u2713 right</b>" * (option in correct_options)),
            ]
            for option, count in counts.items()
        ]
        votes_html += t"<article><h3>{title}</h3>{question.render_question().html}"
        votes_html += t"{render_html_table(['option', 'votes', 'answer'], options)}</article>"
    sections = [
        (
            "Who is where",
            "Stuck means tried, or asked for help, and not solved yet.",
            render_html_table(header, [[*map(_render_isolated_text, row)] for row in rows]),
        ),
        (
            "Where the room stalls",
            "Each number counts learners.",
            _render_ranking(cohort.build_stuck_table(), learner_count),
        ),
        (
            "The commonest mistakes",
            "Each learner counts once.",
            _render_ranking(cohort.build_mistake_table(), learner_count),
        ),
        (
            "The votes",
            "First choices only.",
            render_html(t"<main>{votes_html or 'None so far.'}</main>"),
        ),
    ]
    notice = Html()
    if notes:
        paragraphs = Html().join(t"<p>{_render_isolated_text(note)}</p>" for note in notes)
        sections.append(("Notes on the files", "", paragraphs))
        notice += t"<p>See the {format_count(len(notes), 'note')} on the files, at the end.</p>"
    body = Html("\n").join(_render_section(*section) for section in sections)
    return render_html(
        t'{PAGE_PREFIX}<meta name="csv-sha256" content="{csv_digest}"><html lang="en">'
        t'<meta name="viewport" content="width=device-width, initial-scale=1">'
        t"<title>The room</title><style>{_CSS}</style>"
        t"<h1>The room: {format_count(learner_count, 'learner')}</h1>"
        t"{notice}{body}"
    )
