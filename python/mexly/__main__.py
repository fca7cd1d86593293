"""The `mexly` command."""

import signal
import sys

from . import _native


def main() -> None:
    # The command handles Ctrl-C itself, as it does when it is installed by cargo.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["mexly", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
