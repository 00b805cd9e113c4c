"""An mdBook preprocessor. A link to a file outside docs/ works on a git host, and would lead nowhere in the site.

So each such file becomes a page of the site, and the link is pointed at that.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

OUTSIDE_LINK = re.compile(r"\]\(\.\./([^)#]+)\)")
LANGUAGES = {".rs": "rust", ".ts": "typescript", ".py": "python", ".c": "c", ".cpp": "cpp", ".toml": "toml"}

# A part of the book, in the JSON that mdBook sends and expects back.
JsonObject = dict[str, Any]


def chapters(items: list[JsonObject]) -> Iterator[JsonObject]:
    for item in items:
        if "Chapter" in item:
            yield item["Chapter"]
            yield from chapters(item["Chapter"]["sub_items"])


def page_name(path: str) -> str:
    return "file-" + re.sub(r"\W", "-", path) + ".md"


def page(root: Path, path: str) -> JsonObject:
    file = root / path
    if not file.is_file():
        sys.exit(f"error: the manual links to {path}, which is not a file")
    content = f"# `{path}`\n\n````{LANGUAGES.get(file.suffix, 'text')}\n{file.read_text('utf-8')}````\n"
    name = page_name(path)
    return {"Chapter": {"name": path, "content": content, "sub_items": [], "path": name, "parent_names": []}}


def main() -> None:
    context, book = json.load(sys.stdin)
    linked: set[str] = set()
    for chapter in chapters(book["items"]):
        linked.update(OUTSIDE_LINK.findall(chapter["content"]))
        chapter["content"] = OUTSIDE_LINK.sub(lambda link: f"]({page_name(link[1])})", chapter["content"])
    book["items"] += [{"PartTitle": "Example files"}, *(page(Path(context["root"]), path) for path in sorted(linked))]
    json.dump(book, sys.stdout)


# With arguments, mdBook only asks whether a renderer is supported.
if len(sys.argv) == 1:
    main()
