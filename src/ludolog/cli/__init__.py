"""The `ludolog` command. Its commands are the public surface; these modules are not."""

import _thread
import gc
import os
import signal
import sys
import time

__all__ = ["main"]


def main() -> None:
    # An interrupted import can fail with any error, and there is nothing to tidy up yet.
    usual = signal.getsignal(signal.SIGINT)
    at_once = (lambda *_: os._exit(130)) if usual is signal.default_int_handler else usual
    signal.signal(signal.SIGINT, at_once)
    # Nearly all that start-up makes lives until the end. Looking for garbage among it, on the way
    # and again at exit, would be a fifth of a short command's time.
    gc.set_threshold(200_000, 2, 2)
    from ludolog.cli.app import app

    _repeat_dropped_interrupts()
    try:
        signal.signal(signal.SIGINT, usual)
        app(prog_name="ludolog")
    except KeyboardInterrupt:  # too early or too late for `failures` to report it
        raise SystemExit(130) from None
    finally:
        signal.signal(signal.SIGINT, at_once)
        gc.freeze()


def _repeat_dropped_interrupts() -> None:
    """Python drops an exception that it cannot pass on, as in a finalizer or within pydantic.

    About one Ctrl-C in forty lands in such a place while the fuzzer runs.
    """
    main_thread, report = _thread.get_ident(), sys.unraisablehook

    def interrupt_soon() -> None:
        time.sleep(0.05)  # or it would land in the hook, and be dropped again
        if sys.platform == "win32":
            _thread.interrupt_main()
        else:
            signal.pthread_kill(main_thread, signal.SIGINT)  # this also ends a wait

    def hook(dropped: "sys.UnraisableHookArgs") -> None:
        if issubclass(dropped.exc_type, KeyboardInterrupt):
            # `threading` takes locks, which the interrupted code may be holding.
            _thread.start_new_thread(interrupt_soon, ())
        else:
            report(dropped)

    sys.unraisablehook = hook
