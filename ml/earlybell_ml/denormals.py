"""Weight decay leaves numbers so small that processors handle them up to a hundred times more slowly."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def flushing_denormals() -> Iterator[None]:
    """Treat them as zero on this thread. It is the processor's own switch, so NumPy follows it as well as torch."""
    import torch

    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
