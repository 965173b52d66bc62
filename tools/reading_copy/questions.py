"""Render a prediction or quiz question as a form, which tools/site/questions.js handles."""

from dataclasses import replace
from pathlib import Path

from docutils.nodes import make_id

from sparknames.course.grading import Option, Prediction, QuizQuestion, VerdictStatus
from sparknames.course.grading.prediction import PredictionOutcome
from sparknames.course.ui.display import STYLE
from sparknames.course.ui.templating import Html, render_html


def _render_verdict(prediction: Prediction, outcome: PredictionOutcome, choice: Option) -> Html:
    verdict = prediction.build_verdict(outcome, choice)
    if isinstance(prediction, QuizQuestion) and verdict.status is not VerdictStatus.CORRECT:
        section_url = f"{Path(prediction.notebook).stem}.html#{make_id(prediction.section)}"
        verdict = replace(verdict, details=verdict.details + prediction.render_link(section_url))
    return verdict.to_view().html


def render_question_form(prediction: Prediction, outcome: PredictionOutcome) -> Html:
    """Return the form's HTML, with the verdict of each option in a <template>.

    Browsers do not display a template, expose it to screen readers or search it.
    """
    options = [
        t'<label><input type="radio" name="choice" value="{index}" required>'
        t"<span>{option}</span></label>"
        for index, option in enumerate(prediction.options)
    ]
    verdicts = [
        t"<template>{_render_verdict(prediction, outcome, option)}</template>"
        for option in prediction.options
    ]
    return render_html(
        t'{STYLE}<form class="sn question" autocomplete="off">{prediction.render_question().html}'
        t"<fieldset><legend>Your prediction</legend>{options}</fieldset>"
        t"<button>Ask Spark</button> <small>The answer is from a saved run.</small>"
        t'<div class="verdict" aria-live="polite"></div>{verdicts}</form>'
    )
