"""The `pleach` program."""

import signal
import sys

from ._native import run_program


def main() -> int:
    # Python would note Ctrl+C, and act on it only after the program has ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_program(["pleach", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
