"""The `ludolog` command. Its commands are the public surface; these modules are not."""

import gc
import os
import signal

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

    try:
        signal.signal(signal.SIGINT, usual)
        app(prog_name="ludolog")
    except KeyboardInterrupt:  # outside the part that reports it
        raise SystemExit(130) from None
    finally:
        signal.signal(signal.SIGINT, at_once)
        gc.freeze()
