"""Build the static site from the saved notebooks: python tools/build_site.py [OUTPUT_DIRECTORY].

No cell is executed. The build fails on a broken link and on any resource from another host, so the
site works offline and from file: URLs.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from docutils import nodes
from reading_copy.cells import convert_notebook, convert_reference_notebook
from reading_copy.links import find_broken_links
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from sparknames.cli.workspace import QUICK_START_PATH, REFERENCE_PATHS
from sparknames.course import lessons

ROOT = Path(__file__).resolve().parents[1]
LESSON_NUMBERS = {lessons.get_notebook_path(number): number for number in lessons.get_numbers()}
TITLE = "Same Name, Different String"

SPHINX_CONFIG = {
    "project": TITLE,
    "html_title": TITLE,
    "root_doc": "README",
    "extensions": ["myst_nb"],
    "nb_execution_mode": "off",
    "nb_merge_streams": True,
    "myst_heading_anchors": 4,
    "html_theme": "furo",
    "html_theme_options": {"announcement": "A reading copy: cells run only in JupyterLab."},
    "html_static_path": [str(Path(__file__).with_name("site"))],
    "html_css_files": ["lessons.css"],
    "html_js_files": ["questions.js"],
    "html_search_scorer": str(ROOT / "tools/reading_copy/search.js"),
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_use_index": False,
    "smartquotes": False,  # The lessons distinguish straight from curly apostrophes.
    "suppress_warnings": ["misc.highlighting_failure", "myst.header"],
}


def format_toctrees(root: Path) -> str:
    guides = [*sorted(root.glob("docs/*.md")), root / "data/README.md", *root.glob("CHANGELOG.md")]
    sections = {
        "Lessons": [QUICK_START_PATH, *LESSON_NUMBERS],
        "Reference": [path for path in REFERENCE_PATHS if path != QUICK_START_PATH],
        "Guides": [path.relative_to(root) for path in guides],
    }
    return "".join(
        f"\n\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n"
        + "".join(
            f"{path.with_suffix('').as_posix()}\n" for path in paths if (root / path).is_file()
        )
        + "```\n"
        for caption, paths in sections.items()
    )


def exclude_from_search(sphinx: Sphinx, page: nodes.document) -> None:
    """Exclude the answer key and cell outputs from the search index.

    Search excerpts would reveal answers, and would concatenate the cells of a table.
    """
    if sphinx.env.docname == "docs/answer-key":
        sphinx.env.metadata[sphinx.env.docname]["no-search"] = True
    for container in page.findall(nodes.container):
        if "cell_output" in container["classes"]:
            container["classes"].append("no-search")


def run_sphinx(root: Path, site_directory: Path) -> bool:
    """Write the HTML pages. Return False if Sphinx warned, for example about a broken link."""

    def transform_source(_: Sphinx, document_name: str, source: list[str]) -> None:
        if document_name == "README":
            source[0] += format_toctrees(root)
        elif (path := Path(f"{document_name}.ipynb")) in LESSON_NUMBERS:
            source[0] = convert_notebook(source[0], LESSON_NUMBERS[path])
        elif path in REFERENCE_PATHS:
            source[0] = convert_reference_notebook(source[0])

    include_patterns = ["README.md", "CHANGELOG.md", "data/README.md", "docs/**"]
    include_patterns += [path.as_posix() for path in [*LESSON_NUMBERS, *REFERENCE_PATHS]]
    with patch_docutils(), docutils_namespace():
        sphinx = Sphinx(
            root,
            None,
            site_directory,
            site_directory.with_name("doctrees"),
            "html",
            {**SPHINX_CONFIG, "include_patterns": include_patterns},
            status=None,
            warningiserror=True,
        )
        sphinx.connect("source-read", transform_source)
        sphinx.connect("doctree-read", exclude_from_search)
        sphinx.build()
    shutil.copy(site_directory / "README.html", site_directory / "index.html")
    return sphinx.statuscode == 0


def build_site(root: Path, output_directory: Path) -> list[str]:
    """Build the site of the course in `root`, and return the error messages.

    `output_directory` is written only if there are no errors.
    """
    marker_name = ".sparknames-site"
    if (
        output_directory.exists()
        and any(output_directory.iterdir())
        and not (output_directory / marker_name).exists()
    ):
        return [f"{output_directory} contains other files. Pass a new or empty directory."]
    with tempfile.TemporaryDirectory() as temporary_directory:
        staging_directory = Path(temporary_directory, "site")
        errors = (
            [] if run_sphinx(root, staging_directory) else ["Sphinx reported the warnings above."]
        )
        errors += [
            f"Broken link or external resource in {link}"
            for link in find_broken_links(staging_directory)
        ]
        if not errors:
            (staging_directory / marker_name).touch()
            if output_directory.exists():
                shutil.rmtree(output_directory)
            shutil.copytree(staging_directory, output_directory)
    return errors


if __name__ == "__main__":
    site_directory = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "site"
    if build_errors := build_site(ROOT, site_directory):
        sys.exit("\n".join(build_errors))
    print(f"The site is built and has no broken links. Open {site_directory / 'index.html'}")
