"""Stops interpreted rules that work for too long without reaching a decision, whatever Python they use."""

from __future__ import annotations

import contextlib
import ctypes
import sys
import threading
import time
from dataclasses import dataclass

_TICK = 0.2


class Runaway(BaseException):
    """Not an Exception, so that an `except` in the rules cannot swallow it."""


@dataclass
class _Stint:
    seconds_left: float
    interrupted: bool = False


_stints: dict[int, _Stint] = {}  # by thread
_lock = threading.Lock()
_thread: threading.Thread | None = None


def begin(seconds: float) -> None:
    global _thread
    if sys.gettrace() is not None:  # a debugger may be waiting at a breakpoint
        seconds *= 10
    _stints[threading.get_ident()] = _Stint(seconds)
    if _thread is None or not _thread.is_alive():
        with _lock:
            if _thread is None or not _thread.is_alive():
                _thread = threading.Thread(target=_watch, name="workbench-watchdog", daemon=True)
                _thread.start()


def end() -> None:
    with _lock:
        stint = _stints.pop(threading.get_ident(), None)
        if stint and stint.interrupted:
            # One more takes the place of any that still waits. Withdrawing it would hang Python 3.11 under a tracer.
            with contextlib.suppress(Runaway):
                _raise_in(threading.get_ident())
                time.sleep(0)  # by when it has arrived


def _raise_in(thread: int) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Runaway))


def _watch() -> None:
    while True:
        started = time.process_time()
        time.sleep(_TICK)
        worked = min(_TICK, time.process_time() - started)  # a busy or sleeping machine is not the rules' fault
        with _lock:
            for thread, stint in list(_stints.items()):
                stint.seconds_left -= worked
                if stint.seconds_left < 0:
                    stint.interrupted = True
                    _raise_in(thread)
