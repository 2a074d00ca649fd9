"""Prints the type stub with the docstrings of the Rust source, since editors read a stub and not the native module."""

import re
import sys
import textwrap
from pathlib import Path

FOLDER = Path(__file__).parent
WIDTH = 120
ITEM = re.compile(
    r"^(?:#\[pymethods\]\nimpl (?P<owner>\w+)|(?P<end>\})"
    r"|(?P<doc>(?: *///.*\n)+)(?P<marks>(?: *#\[.*\]\n)*) *(?:pub\(crate\) )?(?:fn|struct) (?P<name>\w+))",
    re.MULTILINE,
)


def docstrings() -> dict[tuple[str, str], str]:
    """By the name of the class, which is empty for a function or a class itself, and the item's name in Python."""
    found = {}
    for file in sorted((FOLDER / "src").rglob("*.rs")):
        owner = ""
        for item in ITEM.finditer(file.read_text("utf-8")):
            if not item["doc"]:
                owner = item["owner"] or ""
            elif owner or re.search("pyclass|pyfunction", item["marks"]):
                renamed = re.search(r'getter\((\w+)\)|name = "(\w+)"', item["marks"])
                name = (renamed[1] or renamed[2]) if renamed else item["name"]
                found[owner, name] = re.sub(r" */// ?", "", item["doc"]).strip()
    return found


def quoted(docstring: str, indent: str) -> str:
    paragraphs = f'"""{docstring}'.split("\n\n")
    text = "\n\n".join(
        textwrap.fill(own, WIDTH - 4, initial_indent=indent, subsequent_indent=indent) for own in paragraphs
    )
    return text + (f'\n{indent}"""' if "\n" in text else ' """' if text.endswith('"') else '"""')


def main() -> None:
    stub = (FOLDER / "pleach/_native.pyi").read_text("utf-8")
    stub = re.sub(r'^(class \w+:)\n +""".*?"""\n+', r"\1\n", stub, flags=re.MULTILINE | re.DOTALL)
    stub = re.sub(r':\n +""".*?"""\n', ": ...\n", stub, flags=re.DOTALL)
    known, owner = docstrings(), ""

    def document(item: re.Match[str]) -> str:
        nonlocal owner
        if item["class"]:
            owner = item["class"]
            return f"{item[0]}\n{quoted(known['', owner], '    ')}\n"
        docstring = None if item["setter"] else known.pop((owner if item["indent"] else "", item["name"]), None)
        return f"{item[0].removesuffix(' ...')}\n{quoted(docstring, item['indent'] + '    ')}" if docstring else item[0]

    items = r"^class (?P<class>\w+):|^(?P<setter> +@\w+\.setter\n)?(?P<indent> *)def (?P<name>\w+)\(.*?: \.\.\.$"
    sys.stdout.buffer.write(re.sub(items, document, stub, flags=re.MULTILINE | re.DOTALL).encode())


if __name__ == "__main__":
    main()
