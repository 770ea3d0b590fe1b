"""The command `devsc`, from the compiler that the package holds."""

import os
import sys

from . import _native


def main() -> int:
    return _native.command_line([b"devsc", *map(os.fsencode, sys.argv[1:])])


if __name__ == "__main__":
    sys.exit(main())
