"""The `rocwood` command, which is the C++ program inside the extension module."""

import os
import sys

from rocwood import _core


def main() -> int:
    return _core.run_program([os.fsencode(word) for word in sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
