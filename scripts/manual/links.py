"""Checks the links, anchors and pictures of the built site and of the READMEs, and that the site has every page."""

import re
import sys
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

DOCS, SITE = Path("docs").resolve(), Path("target/manual").resolve()
MARKDOWN_LINK = re.compile(r"\]\(([^)\s]+)\)")


class Page(HTMLParser):
    """The anchors and the links of a page of the site."""

    def __init__(self, file: Path) -> None:
        super().__init__()
        self.anchors: set[str] = set()
        self.links: list[str] = []
        self.feed(file.read_text("utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            if name == "id" and value:
                self.anchors.add(value)
            elif name in ("href", "src") and value:
                self.links.append(value)


def local_targets(file: Path, links: Iterable[str]) -> Iterator[tuple[str, Path, str]]:
    """Each link that stays on this disk, with its file and its anchor."""
    for link in links:
        address = urlsplit(link)
        if not address.scheme:
            target = (file.parent / unquote(address.path)).resolve() if address.path else file
            yield link, target, unquote(address.fragment)


def site_faults(pages: dict[Path, Page]) -> Iterator[str]:
    for file, page in pages.items():
        for link, target, anchor in local_targets(file, page.links):
            if not (target.is_file() and target.is_relative_to(SITE)):
                yield f"{file.name} in the site: {link} leads to no file"
            elif anchor and target in pages and anchor not in pages[target].anchors:
                yield f"{file.name} in the site: {link} leads to no heading"


def readme_faults(pages: dict[Path, Page]) -> Iterator[str]:
    for file in [Path("README.md"), *Path("bindings").glob("*/README.md")]:
        for link, target, anchor in local_targets(file.resolve(), MARKDOWN_LINK.findall(file.read_text("utf-8"))):
            page = pages.get(SITE / f"{target.stem}.html") if target.parent == DOCS else None
            if not target.exists():
                yield f"{file}: {link} leads to no file"
            elif anchor and page and anchor not in page.anchors:
                yield f"{file}: {link} leads to no heading"


def summary_faults() -> Iterator[str]:
    listed = {"SUMMARY.md", *MARKDOWN_LINK.findall((DOCS / "SUMMARY.md").read_text("utf-8"))}
    for file in sorted(DOCS.rglob("*.md")):
        if (name := file.relative_to(DOCS).as_posix()) not in listed:
            yield f"docs/{name} is missing from docs/SUMMARY.md"


def faults() -> list[str]:
    # The page for printing repeats all the others, and the one for a missing page links from the server's root.
    pages = {file: Page(file) for file in sorted(SITE.glob("*.html")) if file.name not in ("print.html", "404.html")}
    return [*summary_faults(), *site_faults(pages), *readme_faults(pages)]


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
