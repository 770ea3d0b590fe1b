"""Takes devsc up to and past each limit, under a cap of 4 GB. The arguments name groups of cases."""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

MEMORY_CAP = 4 << 30
MEBIBYTE = 1 << 20
PASSIVE = "atomic A { in i; out o; external i { } }\n"


@dataclass
class Case:
    name: str
    source: str
    status: int = 0
    message: str = ""
    command: tuple[str, ...] = ("check",)
    files: dict[str, str] = field(default_factory=dict)


def on_both_engines(name: str, source: str, status: int = 0, message: str = "") -> Iterator[Case]:
    for engine in ("native", "reference"):
        yield Case(f"{name}, {engine}", source, status, message, ("run", "--engine", engine))


def reporting(value: str, declarations: str = "") -> str:
    return f"{declarations}\natomic A(n: int = 1) {{ state one = n; report r = {value}; }}"


def files() -> Iterator[Case]:
    line = "//" + " " * 1021 + "\n"
    yield Case("a source just within", line * (64 * 1024 - 1) + "atomic A { }")
    yield Case("a source too large", line * 64 * 1024 + "atomic A { }", 1, "64 MiB")
    loading = 'const xs: list<int> = load("data.json");'
    yield Case("loaded data too large", loading, 1, "64 MiB", files={"data.json": "[" + " " * 64 * MEBIBYTE + "]"})
    yield Case("loaded data of many brackets", loading, 1, "data.json:1", files={"data.json": "[" * 100_000})
    chain = {f"f{at}.devs": f'import "f{at + 1}.devs";' for at in range(3000)} | {"f3000.devs": ""}
    yield Case("a long chain of imports", 'import "f0.devs"; atomic A { }', files=chain)


def syntax() -> Iterator[Case]:
    def nestings(n: int) -> dict[str, str]:
        return {
            "parentheses": reporting("(" * n + "one" + ")" * n),
            "a sum": reporting("one" + " + one" * n),
            "signs": reporting("- " * n + "one"),
            "conditions": reporting("one == 0 ? 0 : " * n + "one"),
            "calls": reporting("abs(" * n + "one" + ")" * n),
            "blocks": reporting("f(one)", "fn f(x: int) -> int { " + "if x > 0 { " * n + "}" * n + " return x; }"),
        }

    for name, source in nestings(900).items():
        yield from on_both_engines(f"900 deep: {name}", source)
    for depth in (1001, 100_000):
        for name, source in nestings(depth).items():
            yield Case(f"{depth} deep: {name}", source, 1, "1,000")
    yield Case("a chain of fields", reporting("one" + ".x" * 100_000), 1, "1,000")
    yield Case("a chain of lambdas", reporting("fn() => " * 100_000 + "1"), 1, "1,000")
    yield Case("brackets never closed", reporting("[" * 100_000), 1, "1,000")
    yield Case("a type of many brackets", f"const a: {'list<' * 100_000}int{'>' * 100_000} = [];", 1, "limit")
    arms = "".join(f"if x == {at} {{ return 0; }} else " for at in range(3000))
    chain = f"fn f(x: int) -> int {{ {arms} {{ return x; }} }}"
    yield from on_both_engines("a long else if", reporting("f(one)", chain))
    arms = "if let v = x { return v; } else " * 1100
    chain = f"fn f(x: int?) -> int {{ {arms} {{ return 0; }} }}"
    yield from on_both_engines("a long else if let", reporting("f(one)", chain))
    yield Case("a chain of clauses", reporting("[1 for x in 0..1" + " if true" * 100_000 + "]"), 1, "1,000")
    yield Case("a chain of fallbacks", reporting("none ?? " * 100_000 + "1"), 1, "1,000")
    yield Case("very many errors", "".join(f"const a{at} = b;\n" for at in range(100_000)), 1, "stopped after 50")


def types() -> Iterator[Case]:
    def nested(depth: int) -> str:
        return f"atomic A {{ state x: {'list<' * depth}int{'>' * depth}; report x; }}"

    yield from on_both_engines("64 type arguments deep", nested(64))
    yield Case("65 type arguments deep", nested(65), 1, "64")
    yield Case("an endless generic function", "fn f<T>(x: T) { f([x]); } fn g() { f(1); }", 1, "64")
    yield Case("an endless generic struct", "struct S<T> { x: list<S<list<T>>>; } fn g(s: S<int>) { }", 1, "64")
    yield Case("an endless generic model",
               "coupled M<T> { component m = M<list<T>>(); } coupled Top { component m = M<int>(); }", 1, "64")
    yield Case("endless function arguments",
               "fn f(g: fn() -> int) -> int { return f(fn() => g() + 1); } const a = f(fn() => 0);", 1, "limit")
    yield Case("generics that fork", "struct L<T> { x: T; } struct R<T> { x: T; }\n"
               "fn f<T>(x: T) { f(L(x)); f(R(x)); } fn g() { f(1); }", 1, "limit")
    yield Case("a type that doubles", "struct P<A, B> { a: list<A>; b: list<B>; }\n"
               "fn f<T>(x: T) { f(P([x], [x])); } fn g() { f(1); }", 1, "limit")
    doubling = "".join(f"struct S{at + 1} {{ a: S{at}; b: S{at}; }}\n" for at in range(60))
    yield Case("a struct that doubles", "struct S0 { x: int; }\n" + doubling, 1, "64 KiB")
    defaults = "".join(f"fn f{at + 1}(x: int = f{at}() + f{at}()) -> int {{ return x; }}\n" for at in range(60))
    yield Case("defaults that double", "fn f0() -> int { return 1; }\n" + defaults + "atomic A { }")
    yield Case("a long chain of constants",
               "".join(f"const c{at} = c{at + 1} + 1;\n" for at in range(50_000)) + "const c50000 = 0;", 1, "10,000")


def models() -> Iterator[Case]:
    def chain(depth: int) -> str:
        return PASSIVE + f"""coupled M(const n: int = {depth}) {{
          in i; out o;
          if n > 1 {{ component m = M(n - 1); i -> m.i; m.o -> o; }} else {{ component a = A(); i -> a.i; a.o -> o; }}
        }}"""

    yield from on_both_engines("9,999 models deep", chain(9_999))
    yield Case("10,001 models deep", chain(10_001), 1, "10,000")
    yield Case("an endless model", "coupled M { component m = M(); }", 1, "10,000")
    yield Case("an endless model that forks", "coupled M { component m[2] = M(); }", 1, "10,000")
    yield Case("a huge array", PASSIVE + "coupled M { component a[1 << 40, 1 << 40] = A(); }", 1, "2^24")
    yield Case("a huge port array", "atomic A { out o[1 << 40]; }", 1, "2^28")
    yield Case("routes that double at every level", PASSIVE + """
        coupled M(const n: int) {
          in i[2];
          if n > 0 { component m = M(n - 1); for j in 0..2 { i[j] -> m.i[0], m.i[1]; } }
          else { component a = A(); i[0] -> a.i; i[1] -> a.i; }
        }
        coupled Top { in i; component m = M(70); i -> m.i[0]; }""", 1, "2^28")


def calls() -> Iterator[Case]:
    down = "fn down(n: int) -> int { return n == 0 ? 0 : 1 + down(n - 1); }"
    yield from on_both_engines("9,990 calls deep", reporting("down(9990 * one)", down))
    yield from on_both_engines("10,001 calls deep", reporting("down(10001 * one)", down), 3, "10,000")
    yield from on_both_engines("runaway tail calls", reporting("f(one)", "fn f(n: int) -> int { return f(n); }"),
                               3, "10,000")
    yield Case("runaway calls at compile time", down + "const a = down(-1);", 1, "10,000")
    deep = f"fn f(n: int) -> int {{ return {'1 + (' * 400}f(n + 1){')' * 400}; }}"
    yield from on_both_engines("runaway calls in deep expressions", reporting("f(one)", deep), 3, "10,000")
    wide = "struct S0 { x: int; }" + "".join(f"struct S{at + 1} {{ a: S{at}; b: S{at}; }}" for at in range(12))
    wide += "fn f(s: S12, n: int) -> S12 { var t = s; t" + ".a" * 12 + ".x = n; return f(f(t, n + 1), n); }"
    yield from on_both_engines("runaway large frames", reporting("f(S12(), one) == S12()", wide), 3, "10,000")


def memory() -> Iterator[Case]:
    yield Case("a list too long at compile time", "const a = [0; 1 << 31];", 1, "2147483647")
    yield Case("a huge list at compile time", "const a = [0; 2000000000];", 1, "error")
    yield from on_both_engines("a list too long", reporting("[0; one << 40].len()"), 3, "2147483647")
    yield from on_both_engines("a huge list", reporting("[one; 2000000000 * one]"), 3, "out of memory")
    doubling = 'fn f(n: int) -> bool { var s = str(n); for i in 0..64 { s = s + s; } return s == ""; }'
    yield from on_both_engines("a string that doubles", reporting("f(one)", doubling), 3, "error")


def slow() -> Iterator[Case]:
    yield Case("an endless loop at compile time", "fn f() -> int { while true { } } const a = f();", 1, "2^30")
    yield Case("an endless structural loop", "coupled M { for i in 0..1 << 60 { } }", 1, "2^30")
    yield Case("endless couplings", PASSIVE + "coupled M { in i; component a = A();\n"
               "for j in 0..1 << 60 { i -> a.i if true; } }", 1, "limit")
    for name, leaf in (("atomic", "else { component a = A(); }"), ("coupled", "")):
        yield Case(f"{name} components that double at every level", "atomic A { }\n"
                   f"coupled M(const n: int = 40) {{ if n > 0 {{ component m[2] = M(n - 1); }} {leaf} }}",
                   1, "2^24", ("check", "--model", "M"))
    growing = "fn f(n: int) -> int { var xs = [[n]]; while true { xs.push([xs.len(); 1000]); } }"
    yield from on_both_engines("a list that grows for ever", reporting("f(one)", growing), 3, "out of memory")


GROUPS = {group.__name__: group for group in (files, syntax, types, models, calls, memory, slow)}


def passes(case: Case) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in (case.files | {"model.devs": case.source}).items():
            Path(scratch, name).write_text(text)
        start = time.monotonic()
        done = subprocess.run(["devsc", *case.command, "model.devs"], cwd=scratch, capture_output=True, text=True,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)))
    # The source line under a message must not be what holds the expected words.
    said = [line for line in done.stderr.splitlines() if not line.startswith(" ")]
    passed = done.returncode == case.status and case.message in "\n".join(said) and len(done.stderr) < 50_000
    print(f"{'ok' if passed else 'FAILED'}: {case.name} ({time.monotonic() - start:.1f} s)", flush=True)
    if not passed:
        print(f"  exit status {done.returncode}, {len(done.stderr)} characters: {done.stderr[:300]}")
    return passed


if __name__ == "__main__":
    results = [passes(case) for name in sys.argv[1:] for case in GROUPS[name]()]
    sys.exit(0 if results and all(results) else 1)
