"""The server finds no error in a model that has none, nor in the generics of the library's modules."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from client import Client  # noqa: E402

root = Path(sys.argv[1])
client = Client("devsc", Path.cwd())
for model in sorted([*root.glob("examples/*.devs"), *root.glob("tests/bench/*/*.devs")]):
    client.type(model, model.read_text())
    errors = [each for each in client.diagnostics(model) if each["severity"] == 1]
    assert not errors, (model, errors)
    client.close(model)
for module in sorted(root.glob("stdlib/[a-z]*.devs")):
    copy = Path.cwd() / module.name
    client.type(copy, module.read_text())
    errors = [each for each in client.diagnostics(copy) if each["code"] == "unknown-name"]
    assert not errors, (module, errors)
    client.close(copy)
client.finish()
