"""The `ludolog` command. Its commands are the public surface; these modules are not."""

__all__ = ["main"]


def main() -> None:
    from ludolog.cli.app import app

    app(prog_name="ludolog")
