"""Python's collector, tuned for a process that loads millions of objects with its libraries and keeps them."""

import atexit
import gc


def collect_less() -> None:
    """The defaults cost a second while the libraries load, and another as the process ends."""
    gc.set_threshold(20_000, 20, 20)
    atexit.register(gc.freeze)
