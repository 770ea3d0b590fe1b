"""Keeps generated code on the disk, so that a model that has not changed is ready at once."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
import re
from pathlib import Path

from . import _native
from ._support import InputError

MOST_BYTES = 1 << 28


@functools.cache
def compiler_and_cpu() -> bytes:
    compiler = os.stat(_native.__file__)
    features = re.findall(rb"^(?:model name|flags).*", Path("/proc/cpuinfo").read_bytes(), re.MULTILINE)[:2]
    return repr((compiler.st_size, compiler.st_mtime_ns, features)).encode()


def drop_oldest(folder: Path) -> None:
    kept = 0
    for file in sorted(folder.glob("*.o"), key=os.path.getmtime, reverse=True):
        kept += file.stat().st_size
        if kept > MOST_BYTES:
            file.unlink()


def code_of(compiled: _native.Compiled, sources: bytes) -> bytes:
    """A cache that cannot be read or written only costs time."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "devsc" / "models"
    file = folder / f"{hashlib.sha256(compiler_and_cpu() + sources).hexdigest()}.o"
    with contextlib.suppress(OSError):
        kept = file.read_bytes()
        digest, code = kept[:32], kept[32:]
        if digest == hashlib.sha256(code).digest():
            file.touch()
            return code
    code = _native.generate(compiled)
    with contextlib.suppress(OSError, InputError):
        folder.mkdir(parents=True, exist_ok=True)
        _native.write_file(os.fsencode(file), hashlib.sha256(code).digest() + code)
        drop_oldest(folder)
    return code
