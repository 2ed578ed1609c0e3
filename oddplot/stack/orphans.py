"""Leaves no process behind, even after kill -9."""

import ctypes
import signal

_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl


def die_with_parent(by: signal.Signals = signal.SIGKILL) -> None:
    """Have Linux send this process a signal when the thread that started it ends."""
    _prctl(_PR_SET_PDEATHSIG, int(by))
