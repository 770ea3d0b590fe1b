"""What a modeller does in an editor, on text outside ASCII that is never saved."""

import sys
from pathlib import Path
from urllib.parse import unquote, urlparse

sys.path.insert(0, str(Path(__file__).parents[1]))
from client import Client, covered, edited, position  # noqa: E402

folder = Path.cwd() / "mes modèles"
folder.mkdir()
parts, model = folder / "pièces.devs", folder / "café.devs"
PARTS = """/// One cup, or several.
struct Order { cups: int; price: real; fn total() -> real { return cups * price; } }
"""
MODEL = """import "pièces.devs";
import std.process;

/// Serves in order of arrival.
atomic Desk(clerks: int = 1, service: time = 2min) {
  in order: Order;
  out done: Order;
  state clerk = Pool(clerks);
  report state served = 0;
  process serve(order: Order) {
    clerk.acquire();
    wait service;
    print("☕😀é"); served += order.cups;
    emit done(order);
  }
  external order(o) { start serve(o); }
}

coupled Cafe {
  in order: Order;
  out done: Order;
  component desk = Desk(clerks = 2);
  order -> desk.order;
  desk.done -> done;
}
"""
parts.write_text(PARTS)
client = Client("devsc", folder)


def check(text):
    client.type(model, text)
    return client.diagnostics(model)


def at(method, marked, text=MODEL, **more):
    """Asks where `marked` has a ^."""
    if client.texts[model] != text:
        client.type(model, text)
    reply = client.about(model, method, text.index(marked.replace("^", "")) + marked.index("^"), **more)
    return reply.get("result", reply.get("error"))


def offered(old, marked):
    whole = MODEL.replace(old, marked)
    found = at("completion", whole, whole.replace("^", ""))
    return {item["label"] for item in (found["items"] if isinstance(found, dict) else found)}


def only(found):
    return found[0] if isinstance(found, list) and len(found) == 1 else found


def holds(wanted, found):
    assert all(each in str(found) for each in wanted.split("|")), found


assert check(MODEL) == []

# Errors, behind a syntax error too, and their fixes.
wrong = MODEL.replace("served += order", "seved += order").replace("wait service;", "wait service")
found = check(wrong)
assert [each["code"] for each in found] == ["expected", "unknown-name"], found
assert covered(wrong, found[1]["range"]) == "seved"
(fix,) = at("codeAction", "^seved", wrong, range=found[1]["range"])
assert edited(wrong, fix["edit"]["changes"][model.as_uri()]) == wrong.replace("seved", "served")
holds("unknown-name|missing", check("fn unused<T>(x: T) -> T { return missing(x); }\n" + MODEL))

# An unsaved import counts.
check(MODEL)
client.type(parts, PARTS.replace("cups", "mugs"))
holds("cups", client.diagnostics(model))
client.type(parts, PARTS)
assert client.diagnostics(model) == []

holds("served|int", at("hover", 'é"); ser^ved'))
holds("Serves in order of arrival.|service", at("hover", "= De^sk("))
holds("One cup, or several.", at("hover", "in order: Or^der"))

place = only(at("definition", "order.cu^ps"))
assert place["uri"] == parts.as_uri() and covered(PARTS, place["range"]) == "cups", place
place = only(at("definition", "clerk.acq^uire"))
library = Path(unquote(urlparse(place["uri"]).path))
assert library.name == "process.devs" and covered(library.read_text(), place["range"]) == "acquire", place

found = at("references", "out do^ne", context={"includeDeclaration": True})
assert sorted(each["range"]["start"]["line"] for each in found) == [6, 13, 23], found
changes = at("rename", "order.cu^ps", newName="mugs")["changes"]
assert edited(MODEL, changes[model.as_uri()]) == MODEL.replace("cups", "mugs")
assert edited(PARTS, changes[parts.as_uri()]) == PARTS.replace("cups", "mugs")
changes = at("rename", "Desk(cle^rks: int", newName="staff")["changes"]
assert edited(MODEL, changes[model.as_uri()]) == MODEL.replace("clerks", "staff")
for marked, name in [("state cl^erk", "served"), ("state cl^erk", "match"), ("clerk.acq^uire", "seize")]:
    assert "message" in at("rename", marked, newName=name), name

outline = at("documentSymbol", "^import")
assert [each["name"] for each in outline] == ["Desk", "Cafe"]
assert {"order", "clerk", "serve"} <= {each["name"] for each in outline[0]["children"]}

assert {"done"} <= offered("desk.done -> done;", "desk.^") - {"Cafe", "desk"}
assert offered("order.cups;", "order.^") == {"cups", "price", "total", "with"}
assert {"acquire", "release"} <= offered("clerk.acquire();", "clerk.a^")
assert any(label.startswith("service") for label in offered("Desk(clerks = 2);", "Desk(clerks = 2, ^"))
assert {"queue", "process"} <= offered("import std.process;", "import std.^")
assert any("pièces.devs" in label for label in offered('import "pièces.devs";', 'import "^'))
assert {"order", "service", "served"} <= offered("wait service;", "wait se^")

called = at("signatureHelp", "Desk(2, ^", MODEL.replace("Desk(clerks = 2);", "Desk(2, "))
holds("clerks: int|service: time", called)
assert called["activeParameter"] == 1, called

crooked = MODEL.replace("  ", " ").replace(" += ", "+=")
assert edited(crooked, at("formatting", "^import", crooked)) == MODEL.replace("; served", ";\n    served")

# What the protocol does not allow is refused, and the server goes on.
client.write(b"{not json")
assert client.ask("nothing")["error"]["code"] == -32700 and client.receive()["error"]["code"] == -32601
assert client.ask("textDocument/hover", {"position": position("", 0)})["error"]["code"] == -32602

# C is never called, here where it would end the server.
assert check("extern fn exit(status: int) -> int;\natomic A { let x = exit(3); }\n") == []
client.finish()
