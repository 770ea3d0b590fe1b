"""Talks to `devsc lsp` as an editor does."""

import json
import select
import subprocess
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 120


def position(text: str, offset: int) -> dict[str, int]:
    """The protocol counts a line's characters in UTF-16."""
    before = text[:offset].split("\n")
    return {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}


def offset_of(text: str, place: dict[str, int]) -> int:
    lines = text.split("\n")
    start = sum(len(line) + 1 for line in lines[:place["line"]])
    return start + len(text[start:].encode("utf-16-le")[:2 * place["character"]].decode("utf-16-le"))


def covered(text: str, span: dict[str, Any]) -> str:
    return text[offset_of(text, span["start"]):offset_of(text, span["end"])]


def edited(text: str, edits: list[dict[str, Any]]) -> str:
    spans = [(offset_of(text, e["range"]["start"]), offset_of(text, e["range"]["end"]), e["newText"]) for e in edits]
    for start, end, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text


class Client:
    def __init__(self, devsc: str, folder: Path) -> None:
        self.server = subprocess.Popen([devsc, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.texts: dict[Path, str] = {}
        self.complaints: list[str] = []
        self.ask("initialize", {"rootUri": folder.as_uri(), "capabilities": {}})
        self.send({"method": "initialized", "params": {}})

    def write(self, body: bytes) -> None:
        assert self.server.stdin
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def send(self, message: dict[str, Any]) -> None:
        self.write(json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode())

    def receive(self) -> Any:
        stream = self.server.stdout
        assert stream and select.select([stream], [], [], PATIENCE_SECONDS)[0], "the server hangs"
        header = stream.readline()
        assert header, f"the server ended with status {self.server.wait()}"
        stream.readline()
        body = b""
        while missing := int(header.split()[1]) - len(body):
            body += stream.read(missing)
        message = json.loads(body)
        if message.get("method") == "window/logMessage":
            self.complaints.append(message["params"]["message"])
        return message

    def ask(self, method: str, parameters: Any = None) -> Any:
        """Gives the whole reply."""
        self.send({"id": 1, "method": method, "params": parameters or {}})
        while "id" not in (reply := self.receive()):
            pass
        return reply

    def type(self, path: Path, text: str) -> None:
        document = {"uri": path.as_uri(), "version": 1}
        if path in self.texts:
            self.send({"method": "textDocument/didChange",
                       "params": {"textDocument": document, "contentChanges": [{"text": text}]}})
        else:
            self.send({"method": "textDocument/didOpen", "params": {"textDocument": {**document, "text": text}}})
        self.texts[path] = text

    def close(self, path: Path) -> None:
        self.send({"method": "textDocument/didClose", "params": {"textDocument": {"uri": path.as_uri()}}})
        del self.texts[path]
        self.diagnostics(path)

    def diagnostics(self, path: Path) -> Any:
        """Waits for the next that are published for the file."""
        while (message := self.receive()).get("params", {}).get("uri") != path.as_uri():
            assert not self.complaints, self.complaints
        return message["params"]["diagnostics"]

    def about(self, path: Path, method: str, offset: int = 0, **more: Any) -> Any:
        return self.ask(f"textDocument/{method}", {"textDocument": {"uri": path.as_uri()},
                                                   "position": position(self.texts[path], offset), **more})

    def finish(self) -> None:
        self.ask("shutdown")
        self.send({"method": "exit"})
        assert self.server.wait() == 0 and not self.complaints, self.complaints
