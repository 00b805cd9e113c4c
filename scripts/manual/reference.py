"""Holds the manual against the Rust source, which it reads as the text that rustfmt has laid out.

A page asks for this with comments. `<!-- ORDER in FILE -->`, where FILE is under crates/, may have these orders:

  calls of TYPE     The table below it lists that type's public methods in the file, or with `: a b` only those.
  fields of TYPE    The table below it lists that struct's public fields.
  refusals          The table below it lists the file's `refusals!`.
  names of TYPE     The page names each variant, public field or builder of that type. It is written by hand.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ORDER = re.compile(
    r"<!-- (calls|fields|names|refusals)(?: of (\w+))? in (\S+?)(?:: ([\w ]+))? -->\n((?:\n(?:\|.*\n)+)?)"
)
DOCUMENTED = r"((?:    ///.*\n)+)(?:    #\[.*\n)*"
METHOD = re.compile(DOCUMENTED + r"    pub (?:const )?fn (\w+)([^{]*)\{")
FIELD = re.compile(DOCUMENTED + r"    pub (\w+): (.*),")
VARIANT = re.compile(r"^    ([A-Z]\w*)\b|^        (\w+): ", re.MULTILINE)
REFUSAL = re.compile(r'^    ([A-Z_]+)(?:\((\w+)\))?:\s+"(.*)",$', re.MULTILINE)

# How the reference shortens a signature, as docs/api.md explains.
SHORTENINGS = [
    (r"\s+", " "),
    (r"\( ", "("),
    (r", \)", ")"),
    (r"\(&(mut )?self(, )?|\((mut )?self(, )?", "("),
    (r"\bmut (\w+):", r"\1:"),
    (r"impl Into(?:Vector|Rotation)<([\w:]+)>", r"\1"),
    (r"impl Into<Pose<D>>", "Pose"),
    (r"\bD::", ""),
    (r"<(?:'\w+, )?D>|<'\w+>|'[a-z] ", ""),
    (r"ExactSizeIterator", "Iterator"),
    (r"std::ops::", ""),
    (r", (?:Geometry)?Error>", ">"),
]


def shortened(code: str) -> str:
    for pattern, replacement in SHORTENINGS:
        code = re.sub(pattern, replacement, code)
    return code.strip()


def first_paragraph(comment: str) -> str:
    words = " ".join(comment.split("///\n")[0].replace("///", " ").split())
    words = re.sub(r"\[([^]]*)\](?:\([^)]*\))?(?![^`]*`(?:[^`]*`[^`]*`)*[^`]*$)", r"\1", words)
    return words.replace("`Self::", "`")


def blocks(source: str, keywords: str, name: str) -> str:
    """The insides of the blocks that declare or implement a type."""
    block = rf"^(?:{keywords})(?:<[^>]*>)? {name}\b[^\n]*\{{\n(.*?)^\}}"
    return "".join(re.findall(block, source, re.MULTILINE | re.DOTALL))


def methods(source: str, name: str) -> list[tuple[str, str, str]]:
    """The comment, the name and the rest of the signature of each public method of a type."""
    return METHOD.findall(blocks(source, "impl", name))


def table(headings: list[str], rows: list[list[str]]) -> str:
    lines = [headings, *rows]
    head, *body = ["| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines]
    return "\n" + head + "|---" * len(headings) + "|\n" + "".join(body)


def calls_table(source: str, name: str, wanted: list[str]) -> str:
    found = [method for method in methods(source, name) if not wanted or method[1] in wanted]
    if not found or len(found) < len(wanted):
        raise LookupError(f"`{name}` lacks a method that is asked for")
    rows = [[f"`{method}{shortened(rest)}`", first_paragraph(comment)] for comment, method, rest in found]
    return table([f"`{name}`", "Meaning"], rows)


def fields_table(source: str, name: str) -> str:
    found = FIELD.findall(blocks(source, "pub struct", name))
    if not found:
        raise LookupError(f"`{name}` has no public fields")
    rows = [[f"`{field}: {shortened(kind)}`", first_paragraph(comment)] for comment, field, kind in found]
    return table([f"Field of `{name}`", "Meaning"], rows)


def refusals_table(source: str) -> str:
    rows = [
        [f"`{code}`", field and f"`{field}`", f"{rule[0].upper()}{rule[1:]}."]
        for code, field, rule in REFUSAL.findall(source)
    ]
    if not rows:
        raise LookupError("there are no refusals")
    return table(["Code", "Field", "Rule"], rows)


def names(source: str, name: str) -> list[str]:
    found = [variant or field for variant, field in VARIANT.findall(blocks(source, "pub enum", name))]
    found += [field for _, field, _ in FIELD.findall(blocks(source, "pub struct", name))]
    found += [method for _, method, rest in methods(source, name) if "-> Self" in rest and method != "new"]
    if not found:
        raise LookupError(f"`{name}` has no variants, fields or builders")
    return found


def renewed(page: Path, text: str, faults: list[str]) -> str:
    """The page with its tables as the source has them now."""
    prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`]*`", prose))))

    def follow(match: re.Match[str]) -> str:
        order, name, file, wanted, old_table = match.groups()
        comment = match[0].removesuffix(old_table)
        try:
            source = Path("crates", file).read_text("utf-8")
            if order == "calls":
                return comment + calls_table(source, name, (wanted or "").split())
            if order == "fields":
                return comment + fields_table(source, name)
            if order == "refusals":
                return comment + refusals_table(source)
            faults.extend(f"{page} does not name `{name}::{item}`" for item in names(source, name) if item not in named)
        except (OSError, LookupError) as error:
            faults.append(f"{page}: {comment.strip()}: {error}")
        return match[0]

    return ORDER.sub(follow, text)


def unlisted_calls() -> Iterator[str]:
    listed = Path("docs/api.md").read_text("utf-8")
    for file in sorted(Path("crates/muro/src").rglob("*.rs")):
        for _, method, rest in methods(file.read_text("utf-8"), "World"):
            if f"`{method}{shortened(rest)}`" not in listed:
                yield f"docs/api.md does not list `World::{method}`, from {file}"


def tutorial_faults() -> Iterator[str]:
    """The tutorial's steps must add up to its program, which a test plays."""
    program = [line for line in Path("docs/tutorial/main.rs").read_text("utf-8").splitlines() if line]
    shown: set[str] = set()
    for block in re.findall(r"```rust\n(.*?)```", Path("docs/tutorial.md").read_text("utf-8"), re.DOTALL):
        rest = iter(program)
        for line in filter(None, block.splitlines()):
            shown.add(line)
            if line not in rest:
                yield f"docs/tutorial.md has a line that docs/tutorial/main.rs lacks at that place: {line}"
                break
    yield from (f"docs/tutorial.md leaves out a line of its program: {line}" for line in program if line not in shown)


def faults(write: bool) -> list[str]:
    found: list[str] = []
    for page in sorted(Path("docs").glob("*.md")):
        text = page.read_text("utf-8")
        if (new_text := renewed(page, text, found)) == text:
            continue
        if write:
            page.write_text(new_text, "utf-8")
        else:
            found.append(f"{page} has a table that differs from the source: run `.ci/manual --write`")
    return [*found, *unlisted_calls(), *tutorial_faults()]


if __name__ == "__main__":
    sys.exit("\n".join(faults(write=sys.argv[1:] == ["--write"])) or None)
