"""The lessons' interactive widgets, each with a static table for readers without a kernel."""

from sparknames.course.widgets.column_widget import column_table, column_widget
from sparknames.course.widgets.form_chooser import chooser_table, form_chooser
from sparknames.course.widgets.forms_widget import forms_table, forms_widget
from sparknames.course.widgets.key_builder import key_builder, key_builder_table
from sparknames.course.widgets.playground import playground, playground_table
from sparknames.course.widgets.regex_widget import regex_table, regex_widget
from sparknames.course.widgets.sorting_widget import sorting_table, sorting_widget
from sparknames.course.widgets.threshold import threshold_table, threshold_widget

__all__ = [
    "chooser_table",
    "column_table",
    "column_widget",
    "form_chooser",
    "forms_table",
    "forms_widget",
    "key_builder",
    "key_builder_table",
    "playground",
    "playground_table",
    "regex_table",
    "regex_widget",
    "sorting_table",
    "sorting_widget",
    "threshold_table",
    "threshold_widget",
]
