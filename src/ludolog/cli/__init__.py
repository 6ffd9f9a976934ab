"""The `ludolog` command. Its commands are the public surface; these modules are not."""

import gc

__all__ = ["main"]


def main() -> None:
    # Nearly all that start-up makes lives until the end. Looking for garbage among it, on the way
    # and again at exit, would be a fifth of a short command's time.
    gc.set_threshold(200_000, 2, 2)
    try:
        from ludolog.cli.app import app

        app(prog_name="ludolog")
    except KeyboardInterrupt:  # during the imports, before the commands can report it
        raise SystemExit(130) from None
    finally:
        gc.freeze()
