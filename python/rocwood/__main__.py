"""The `rocwood` command, which is the C++ program inside the extension module."""

import os
import sys

from rocwood import _core
from rocwood._formats import Formats


def main() -> int:
    return _core.run_program([os.fsencode(word) for word in sys.argv[1:]], Formats())


if __name__ == "__main__":
    sys.exit(main())
