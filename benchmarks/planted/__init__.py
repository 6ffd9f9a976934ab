"""Games with one bug planted in each. None of them comes with a check written to find it."""

from benchmarks.planted import arnak, haggle, rune, tikal
from ludolog.rules import Rules

#: By the game's name and the class's, such as `rune.LostDiscard`.
BUGS = {
    f"{bug.name}.{bug.__name__}": bug
    for module in (haggle, rune, tikal, arnak)
    for bug in vars(module).values()
    if isinstance(bug, type) and issubclass(bug, Rules) and bug.__module__ == module.__name__
}
