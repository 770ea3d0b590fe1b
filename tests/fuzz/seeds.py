"""Writes a fuzzer's first corpus and its dictionary from the project's own files: seeds.py TARGET FOLDER DICTIONARY."""

import hashlib
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILT_IN_WORDS = """bool int real time string list< map< now elapsed remaining tick pi infinity keep; restart; stop; any
    classic parallel first print( str( sum( count( seconds( discrete( between( .len() .empty() .contains( .push( .pop()
    .push_front( .pop_front() .insert( .remove( .clear() .sort() .get( .keys() .values() .first_key() .last_key() std.
    load("data.csv") load("data.json") "part.devs" 1fs 1ns 1.5ms 1s 1d 0x 1e308 9223372036854775807 [] [:] _"""
DATA_WORDS = """time port value id name size due true false null inf nan NaN 1e308 9223372036854775807 0x 1ns 1.5ms 1min
    "" \\u00e9 \\ud83d [] {} \ufeff é sep= 2024-02-29 T23:59:60 08:30 .5 Z +01:00 -0530 03/04/2024 work.id value.size"""


def files(*suffixes: str) -> Iterator[str]:
    for folder in ("docs", "examples", "stdlib", "tests"):
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in suffixes:
                yield path.read_text(encoding="utf-8", errors="replace")


def fenced(*languages: str) -> Iterator[str]:
    for page in files(".md"):
        yield from re.findall(rf"^```(?:{'|'.join(languages)})\b.*\n((?s:.*?))^```", page, re.MULTILINE)


def sections(text: str) -> list[str]:
    return re.split(r"^(?://|#)--- .*\n", text, flags=re.MULTILINE)


def front_end() -> tuple[list[str], list[str]]:
    sources = [section for text in files(".devs") for section in sections(text)] + list(fenced("devs"))
    # A change inside a comment tries nothing new.
    seeds = [re.sub(r"\s*//.*", "", source) for source in sources]
    parser_rules = (ROOT / "grammar/Devs.g4").read_text().partition("\nNAME ")[0]
    built_ins = re.findall(r'X\(\w+, \w+, "(\w+)"', (ROOT / "runtime/kernel/primitives.h").read_text())
    return seeds, re.findall(r"'(\S+?)'", parser_rules) + [f"{name}(" for name in built_ins] + BUILT_IN_WORDS.split()


def readers() -> tuple[list[str], list[str]]:
    tests = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "tests/unit").glob("*.cpp"))
    literals = re.findall(r'R"\((.*?)\)"', tests) + [
        text.replace("\\n", "\n").replace('\\"', '"') for text in re.findall(r'"((?:[^"\\\n]|\\.)+)"', tests)]
    words = re.findall(r'"(\w+)"', (ROOT / "tests/unit/sample_model.h").read_text())
    return [*files(".csv", ".json"), *fenced("csv", "json"), *literals], words + DATA_WORDS.split()


def checkpoint() -> tuple[list[bytes], list[str]]:
    kept = (ROOT / "tests/released/Inputs/town-1.ckpt").read_bytes()
    # Without the model's text, which would take up the whole of an input.
    short = kept[:kept.index(b"\xa6source")] + b"\xa6source\x80" + kept[kept.rindex(b"\xa4seed"):]
    words = re.findall(r'"(\w+)"', (ROOT / "tests/unit/sample_model.h").read_text()
                       + (ROOT / "runtime/kernel/checkpoint/format.cpp").read_text())
    return [short, *(short[start:start + 64] for start in range(0, len(short), 32))], words


def main(target: str, folder: Path, dictionary: Path) -> None:
    makers: dict[str, Callable[[], tuple[Sequence[str | bytes], list[str]]]] = {
        "front_end": front_end, "readers": readers, "checkpoint": checkpoint}
    seeds, words = makers[target]()
    for seed in (seed.encode() if isinstance(seed, str) else seed for seed in seeds):
        (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    entries = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in sorted(set(words)))
    dictionary.write_text("".join(f'"{entry}"\n' for entry in entries))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
