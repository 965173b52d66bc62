"""Find a widget's controls and parse its HTML output, without a browser."""

from html.parser import HTMLParser

from sparknames.course.ui.panel import Output

INJECTION_TEXTS = [
    "O'Brien",
    'say "hi" """',
    "back\\slash \\u0041 \\N{EN DASH} \\",
    "${java.home} ${env:HOME} $$ {text} :name ?",
    "'); SELECT 1; -- /* ` %_ \\%",
    "a\tb\r\nc\x00d\x1a",
    "\u202eabc\u2066\u0639\u0644\u06cc",
    "\uff07\uff02\uff3c\uff04{x}",
    "\U0001f469\u200d\U0001f4bb\U0002f800\U0010ffff",
    " ",
]
HTML_INJECTION_TEXTS = [
    "<img src=x onerror=alert(1)>",
    "\uff1cimg src=x\uff1e",
    "<\u0338img>\u226eimg>",
    '"><img ',
]


def walk_widgets(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from walk_widgets(child)


def find_control(panel, label):
    (match,) = (
        widget for widget in walk_widgets(panel) if getattr(widget, "description", "") == label
    )
    return match


class ParsedPanel(HTMLParser):
    """The text, tag names and code blocks parsed from a panel's current HTML output."""

    def __init__(self, panel):
        super().__init__()
        self.text, self.tags, self.code, self._current_tag = "", set(), [], ""
        self.html = "".join(
            widget.value for widget in walk_widgets(panel) if isinstance(widget, Output)
        )
        self.feed(self.html)
        self.alert = 'role="alert"' in self.html

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self._current_tag = tag

    def handle_data(self, data):
        self.text += data
        if self._current_tag == "pre":
            self.code.append(data)
