"""Types cut-off and mangled models into the language server and asks it everything. It must answer, and find no bug in
itself."""

import argparse
import itertools
import random
import re
import tempfile
import time
from pathlib import Path

from client import Client, position

ROOT = Path(__file__).resolve().parents[2]
INTERNAL_ERROR = -32603
STRAYS = [*"{}()[]<>;,.:=\"\\/*-?|&_0é😀\0\n", "/*", "->", "fn", "match", "process", "in", "import ", "extern ", "=>"]


def mangled(text: str, dice: random.Random) -> tuple[str, int]:
    """Also gives the place of the last change."""
    words = re.findall(r"\w+|\s+|.", text)
    at = 0
    for _ in range(dice.choice([1, 1, 1, 2, 3, 8])):
        at, other = dice.randrange(len(words) + 1), dice.randrange(len(words) + 1)
        length = dice.choice([1, 1, 2, 5, 30])
        start, end, new = dice.choice([
            (at, len(words), []), (at, at + length, []), (at, at, [dice.choice(STRAYS)]),
            (at, at + 1, words[other:other + 1]), (at, at, words[other:other + length]),
            (at, at, [dice.choice(STRAYS)] * length * 10)])
        words[start:end] = new
    return "".join(words), len("".join(words[:at + 1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devsc")
    parser.add_argument("--seconds", type=float, default=float("inf"))
    parser.add_argument("--texts", type=int)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    models = sorted([*ROOT.glob("examples/*.devs"), *ROOT.glob("tests/conformance/*/*.devs")])
    client = Client(options.devsc, Path(tempfile.mkdtemp()))
    end = time.monotonic() + options.seconds
    count = 0
    for seed in itertools.islice(itertools.count(options.seed), options.texts):
        if time.monotonic() > end:
            break
        dice = random.Random(seed)
        model = dice.choice(models)
        text, changed = mangled(model.read_text(encoding="utf-8", errors="replace"), dice)
        try:
            client.type(model, text)
            client.diagnostics(model)
            whole = {"start": position(text, 0), "end": position(text, len(text))}
            replies = [client.about(model, method, range=whole)
                       for method in ("documentSymbol", "formatting", "codeAction")]
            replies += [client.about(model, method, offset, newName="renamed")
                        for offset in (changed, dice.randrange(len(text) + 1))
                        for method in ("hover", "definition", "references", "rename", "completion", "signatureHelp")]
            bugs = [reply for reply in replies if reply.get("error", {}).get("code") == INTERNAL_ERROR]
            assert not bugs, bugs
            client.close(model)
        except (AssertionError, BrokenPipeError) as failure:
            client.server.kill()
            raise SystemExit(f"{failure}\nto see it again: --seed {seed} --texts 1") from None
        count += 1
    client.finish()
    print(f"server: {count} texts, no finding")


if __name__ == "__main__":
    main()
