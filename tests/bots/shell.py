from tests.cli import terminal


def run(command, *typed, status=0):
    """What a command prints, given these lines of input."""
    lines = "".join(f"{line}\n" for line in typed)
    return terminal.run(command, exits=status, input=lines).output
