"""Check that a built site has no broken links and no external resources."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup


def find_broken_links(site_directory: Path) -> Iterator[str]:
    """Yield every broken internal link, and every resource outside `site_directory`."""

    @cache
    def parse_page(page: Path) -> BeautifulSoup:
        return BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")

    site_directory = site_directory.resolve()
    for page in sorted(site_directory.rglob("*.html")):
        find_tags = parse_page(page).find_all  # Unlike `select`, this also looks inside templates.
        for tag in [*find_tags(["a", "link"], href=True), *find_tags(src=True)]:
            reference = str(tag.get("href", tag.get("src")))
            url = urlsplit(reference)
            target = (page.parent / unquote(url.path)).resolve() if url.path else page
            if url.scheme or url.netloc:
                is_valid = tag.name == "a" or url.scheme == "data"
            elif not (target.is_file() and target.is_relative_to(site_directory)):
                is_valid = False
            else:
                anchor = unquote(url.fragment) if target.suffix == ".html" else ""
                is_valid = not anchor or parse_page(target).find(id=anchor) is not None
            if not is_valid:
                yield f"{page.relative_to(site_directory).as_posix()}: {reference}"
