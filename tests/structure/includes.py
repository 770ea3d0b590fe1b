"""Holds the direction of includes between the folders of the source tree given as the argument."""

import re
import sys
from pathlib import Path

FOR_ALL_OF_THE_COMPILER = {"compiler/support", "runtime/kernel", "runtime/data"}
MAY_INCLUDE: dict[str, set[str]] = {
    "compiler/support": set(),
    "compiler/syntax": {"ANTLR"},
    "compiler/ir": set(),
    "compiler/check": {"compiler/syntax", "compiler/ir"},
    "compiler/eval": {"compiler/ir"},
    "compiler/elaborate": {"compiler/ir", "compiler/eval"},
    "compiler/lower": {"compiler/ir"},
    "compiler/monitor": {"compiler/ir"},
    "compiler/flatten": {"compiler/ir"},
    "compiler/interpret": {"compiler/ir", "compiler/eval", "runtime/host"},
    "compiler/explore": {"compiler/ir", "compiler/eval", "runtime/host"},
    "compiler/codegen": {"compiler/ir", "compiler/eval", "runtime/host", "LLVM"},
    "compiler/library": {"compiler/ir"},
    "compiler/fmu": {"runtime/fmi"},
    "compiler/lsp": {"compiler/syntax", "compiler/ir", "compiler/check", "compiler/elaborate", "compiler/eval"},
}
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')


def owner(header: str) -> str | None:
    """The folder or guarded library that a header belongs to."""
    if header.startswith(("compiler/", "runtime/")):
        return "/".join(header.split("/")[:2])
    if re.search(r"antlr|Devs(Lexer|Parser)", header, re.IGNORECASE):
        return "ANTLR"
    if header.startswith(("llvm/ADT/", "llvm/Support/", "llvm/Object/")):
        return "LLVM's support library"
    return "LLVM" if header.startswith(("llvm/", "llvm-c/")) else None


def allowed(folder: str, included: str) -> bool:
    if folder.startswith("runtime/"):
        return included.startswith("runtime/")
    if folder in ("compiler/driver", "compiler/python"):
        return included not in ("ANTLR", "LLVM")
    return included in {folder, "LLVM's support library"} | FOR_ALL_OF_THE_COMPILER | MAY_INCLUDE.get(folder, set())


def main(root: Path) -> int:
    files = sorted(path for top in ("compiler", "runtime") for path in (root / top).rglob("*")
                   if path.suffix in (".h", ".c", ".cpp"))
    faults = []
    for path in files:
        name = path.relative_to(root)
        folder = "/".join(name.parts[:2])
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if not (found := INCLUDE.match(line)):
                continue
            if ".." in found[2].split("/"):
                faults.append(f"{name}:{number}: name {found[2]} from the top of the tree")
            elif (included := owner(found[2])) and not allowed(folder, included):
                faults.append(f"{name}:{number}: {folder} may not include {included}")
    print("\n".join(faults) or f"{len(files)} files keep the direction")
    return 1 if faults or not files else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
