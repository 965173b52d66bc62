import random
from html.parser import HTMLParser

import pytest

from sparknames.course.ui.display import View
from sparknames.course.ui.panel import Output
from sparknames.course.ui.templating import Html, render_html

TOKENS = [
    *"<>&\"'$\\{}=/; \t\na\u00e9\u0338\u202e\U0001f600",
    *["&amp;", "&lt", "&#60;", "<!--", "-->", "</p>", "</pre>", "<script>", '" id="'],
    *["\\(", "\\[", "\\begin", "\\ref"],
]


class ParsedHtml(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.start_tags, self.text = [], ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.start_tags.append((tag, attrs))

    def handle_data(self, data):
        self.text += data


def generate_texts(count=1000, seed=750):
    generator = random.Random(seed)
    return ["".join(generator.choices(TOKENS, k=generator.randint(0, 10))) for _ in range(count)]


def test_text_round_trips_through_element_and_attribute():
    for text in generate_texts():
        parsed = ParsedHtml(render_html(t'<p title="{text}" lang="x{text}{text}">{text}</p>'))
        paragraph, *children = parsed.start_tags
        assert paragraph == ("p", [("title", text), ("lang", f"x{text}{text}")])
        assert all(child == ("span", []) for child in children)
        assert parsed.text == text


def test_text_round_trips_through_verbatim_elements_without_spans():
    for text in generate_texts():
        parsed = ParsedHtml(render_html(t'<pre id="{text}">x{text}</pre><code>{[text]}</code>'))
        assert parsed.start_tags == [("pre", [("id", text)]), ("code", [])]
        assert parsed.text == f"x{text}{text}"


def test_math_delimiters_are_isolated_after_a_verbatim_element_closes():
    assert render_html(t"<code>{'$'}</code>{'$'}") == "<code>$</code><span>$</span>"


def test_fragments_are_concatenated_and_escaped_once():
    fragments = [Html("<br>"), "<", t"<i>{'&'}</i>", (number for number in (1, 2))]
    assert render_html(t"<p>{fragments}</p>") == "<p><br>&lt;<i>&amp;</i>12</p>"


def test_html_is_escaped_in_an_attribute():
    markup = Html('<b id="x">')
    assert render_html(t'<p title="{markup}">') == '<p title="&lt;b id=&quot;x&quot;&gt;">'


def test_conversion_and_format_spec_apply_before_escaping():
    assert render_html(t"{1234:,} {'a'!r} {'b':<<2}") == "1,234 &#x27;a&#x27; b&lt;"


@pytest.mark.parametrize(
    "template", [t"<{'p'}>", t"<p id={1}>", t"<p id='{1}'>", t'<p id="{1}" {"hidden"}>']
)
def test_interpolation_in_tag_requires_double_quoted_attribute(template):
    with pytest.raises(ValueError, match="double-quoted attribute"):
        render_html(template)


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (Html("<br>") + "<", "<br>&lt;"),
        ("<" + Html("<br>"), "&lt;<br>"),
        (Html("<br>") + t"<i>{'<'}</i>", "<br><i>&lt;</i>"),
        (Html("<br>").join(["<", Html("<hr>")]), "&lt;<br><hr>"),
    ],
)
def test_concatenation_returns_html_and_escapes_plain_strings(actual, expected):
    assert isinstance(actual, Html)
    assert actual == expected


def test_output_and_view_escape_plain_strings():
    expected = '<div class="sn">&lt;img&gt;</div>'
    assert Output("<img>").value == expected
    assert View("<img>", "")._repr_html_().endswith(expected)
