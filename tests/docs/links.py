"""Lists the links of Markdown pages that lead to no file, or to no heading in it."""

import re
import sys
from pathlib import Path


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


def is_broken(page: Path, link: str) -> bool:
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return not target.exists() or bool(anchor and anchor not in anchors(target))


def main() -> int:
    pages = [page for given in map(Path, sys.argv[1:]) for page in (given.rglob("*.md") if given.is_dir() else [given])]
    links = [(page, link) for page in pages
             for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))]
    broken = [f"{page}: {link}" for page, link in links if is_broken(page, link)]
    print(*broken, sep="\n")
    return 1 if broken or not links else 0


if __name__ == "__main__":
    sys.exit(main())
