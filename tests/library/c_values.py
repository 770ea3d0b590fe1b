"""Reads the types in a library's header, and turns a segment's values into C and into the words of Inputs/replay.c."""

import json
import math
import re
import struct
from decimal import Decimal
from typing import Any

INF = 2**63 - 1


def parse_json(text: str) -> Any:
    """Numbers stay text, so that no digit and no sign of a zero is lost."""
    return json.loads(text, parse_float=str, parse_int=str)


class Header:
    def __init__(self, text: str) -> None:
        self.parallel = "(Parallel DEVS)" in text
        self.ticks_per_second = int(re.findall(r"INT64_C\((\d+)\)", text)[0])
        self.enums = {name: re.findall(r"\w+", body) for name, body in re.findall(r"enum (m_\w+) {(.*?)}", text, re.S)}
        self.structs = {name: re.findall(r"(\w+)\*? (\w+);", body.replace("char unused;", ""))
                        for name, body in re.findall(r"struct (m_\w+) {(.*?)}", text, re.S)}
        self.views = set(re.findall(r"struct (m_\w+) {\n  const ", text))
        # A port's type is empty for a signal.
        self.inputs = dict(re.findall(r"m_send_(\w+)\(.*?(?:(\w+) value)?\)", text))
        outputs = re.findall(r"m_on_(\w+)\(.*callback\)(\(.*?(?:(\w+) value)?\))", text)
        self.outputs = {port: kind for port, _, kind in outputs}
        self.callbacks = {port: parameters for port, parameters, _ in outputs}
        self.reports = dict(re.findall(r"m_report_(\w+)\(m\* model, (\w+)\*", text))

    def ticks(self, seconds: str) -> int:
        return INF if seconds == "inf" else int(Decimal(seconds) * self.ticks_per_second)

    def cell(self, kind: str, text: str) -> Any:
        return parse_json(text) if kind in self.structs or kind == "bool" or text.startswith('"') else text

    def parts(self, kind: str, value: Any) -> list[tuple[str, Any]]:
        """The elements of a list or map, or the fields of a struct or of a map's entry."""
        if kind in self.views:
            return [(self.structs[kind][0][0], element) for element in value]
        values = value.values() if isinstance(value, dict) else value
        return [(field[0], part) for field, part in zip(self.structs[kind], values, strict=True)]

    def words(self, kind: str, value: Any) -> list[str]:
        if kind in self.structs:
            inner = [word for part in self.parts(kind, value) for word in self.words(*part)]
            return [str(len(value)), *inner] if kind in self.views else inner
        if kind in self.enums:
            return [f"{kind.rstrip('_')}_{value}".rstrip("_")]
        if kind == "devs_string":
            return ["x" + value.encode().hex()]
        if kind == "double":
            return ["nan" if math.isnan(float(value)) else str(struct.unpack("q", struct.pack("d", float(value)))[0])]
        return [str(self.ticks(value) if kind == "devs_time" else int(value))] if kind else []

    def literal(self, kind: str, value: Any) -> str:
        if kind in self.structs:
            inner = ", ".join(self.literal(*part) for part in self.parts(kind, value))
            if inner and kind in self.views:
                inner = f"({self.structs[kind][0][0]}[]){{{inner}}}, {len(value)}"
            return f"({kind}){{{inner or 0}}}"
        if kind == "devs_string":
            return '(devs_string)TEXT("' + "".join(f"\\{byte:03o}" for byte in value.encode()) + '")'
        if kind == "double":
            return float(value).hex().replace("inf", "INFINITY").replace("nan", "NAN")
        return self.words(kind, value)[0].replace(str(-INF - 1), "INT64_MIN")

    def printers(self) -> list[str]:
        """A C function show_TYPE for each type."""
        lines = []
        for name, members in self.enums.items():
            names = ", ".join(f'[{member}] = " {member.rstrip("_")}"' for member in members)
            lines.append(f"static void show_{name}({name} v) {{ fputs((const char*[]){{{names}}}[v], stdout); }}")
        for name, fields in self.structs.items():
            if name in self.views:
                body = f"show_int64_t(v.len); for (size_t i = 0; i < v.len; ++i) show_{fields[0][0]}(v.data[i]);"
            else:
                body = " ".join(f"show_{kind}(v.{field});" for kind, field in fields)
            lines.append(f"static void show_{name}({name} v) {{ {body} }}")
        return lines
