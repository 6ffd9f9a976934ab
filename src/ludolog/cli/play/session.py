"""One run of `ludolog play`: whose turn it is, and what becomes of each line that is typed."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from inspect import signature

from ludolog import DEALER, BadNotation, Conflict, Game, IllegalMove, LudologError, Store, bots
from ludolog.cli.matching import nearest_hint
from ludolog.cli.output import print_table, print_wrapped, say
from ludolog.cli.play import undo
from ludolog.cli.play.keyboard import Keyboard
from ludolog.cli.play.menu import Menu, print_items, words_of
from ludolog.cli.play.screen import Screen, print_runs
from ludolog.cli.wording import listed, who
from ludolog.errors import quote, suggest
from ludolog.events.moves import Actor
from ludolog.events.notation import MoveLike
from ludolog.events.text import tidy

#: Each command, which the Session's method `_NAME` runs: what may follow it, and what it does.
COMMANDS = {
    "moves": ("[WORDS]", "List the legal moves, or those that begin with these words."),
    "hint": ("", "Ask the search bot, which sees only what you see."),
    "undo": ("[N] [anyway]", "Take back a move; 'anyway', even after a draw or a reply."),
    "redo": ("[N]", "Restore what was undone."),
    "branch": ("[NAME [PLY]]", "List the branches, go to one, or start one here or at a ply."),
    "show": ("", "Draw the table again."),
    "log": ("", "List the moves so far."),
    "help": ("", "Show this."),
    "quit": ("", "Leave, as Ctrl-C and Ctrl-D do. Every move is saved."),
}
_ALIASES = {"?": "help", "exit": "quit"}


class Session:
    def __init__(
        self,
        store: Store,
        game: Game,
        seated: Mapping[int, bots.Bot],
        hint_bot: bots.Bot,
        seed: int,
    ) -> None:
        self._store, self.game = store, game
        self._bots, self._hint_bot, self._seed = seated, hint_bot, seed
        self._people = [seat for seat in range(len(game.players)) if seat not in seated]
        self._verbs = {move.notation.split()[0].lower() for move in game.rules.move_types}
        self._keyboard = Keyboard()
        self._screen = Screen(self._keyboard, self._people)
        self._refresh()

    def _refresh(self) -> None:
        # The revision first: a move that another process makes in between then makes ours stale.
        self._revision = self.game.revision
        self._position = self.game.position
        self._actor: Actor | None = min(
            self._position.to_act,
            key=lambda actor: (actor not in self._bots, actor != self._screen.viewer),
            default=None,
        )
        self._menu = Menu(self._position.legal_moves(self._actor))

    def run(self) -> None:
        """Play until the game is over or the input ends."""
        names = self.game.players
        say("Playing ", (self.game.name, "bold"), " with ", *listed(range(len(names)), names), ".")
        if self._people:
            say(("Type a move or its number, or 'help'.", "dim"))
        try:
            while (actor := self._actor) is not None:
                if isinstance(actor, int) and actor in self._bots:
                    self._bot_move(actor)
                elif self._hand_over():
                    self._prompt(actor)
                self._refresh()
        except EOFError:
            return
        finally:
            self._screen.hide()
        self._show()

    def _bot_move(self, seat: int) -> None:
        with self._keyboard.waiting_for(self.game.players[seat]):
            move = bots.choose(self._bots[seat], self._position, seat, seed=self._seed)
        with suppress(Conflict):  # another process moved first
            self._play(move)
        if not self._people:
            for change in self.game.spectator().changes(self._revision):
                print_runs(change.events, self.game.players)

    def _hand_over(self) -> bool:
        """Get the right person to the keyboard. False if a move was taken back instead."""
        screen, coming = self._screen, self._actor
        if (draw := self._position.draw) is not None:
            coming = next((seat for seat in draw.seen_by or () if seat in self._people), None)
        if not isinstance(coming, int) or coming == screen.viewer:
            return True
        if screen.needs_privacy(self._position, coming):
            leaving = screen.viewer
            screen.hide()
            say("Pass the keyboard to ", who(coming, self.game.players), ", then press Enter.")
            while words := words_of(self._keyboard.ask(("ready", "dim"), lambda words: [])):
                with _refusals_shown():
                    if words[0] == "undo":
                        self._take_back(leaving, words[1:])
                        return False
                    if words[0] == "quit":
                        self._quit()
                    say("Press Enter alone, or type 'undo' or 'quit'.")
        screen.viewer = coming
        return True

    def _prompt(self, actor: Actor) -> None:
        """Show the table, and read lines until the game changes."""
        self._show()
        prompt, typist = who(actor, self.game.players), (actor, self._screen.viewer)
        while self.game.revision == self._revision:
            line = self._keyboard.ask(prompt, self._following, typist)
            with _refusals_shown():
                self._handle_line(*tidy(line).split())

    def _following(self, words: list[str]) -> list[str]:
        if not words:
            commands = ["/" * (name in self._verbs) + name for name in COMMANDS]
            return self._menu.following([]) + commands
        if self._command_named(words[0]) == "moves":
            return self._menu.following(words[1:])
        if words == ["branch"]:
            return [branch.name for branch in self.game.branches()]
        return self._menu.following(words)

    def _command_named(self, word: str) -> str | None:
        """The game's own moves come first, and a slash reaches a command that one of them hides."""
        name = word.removeprefix("/")
        name = _ALIASES.get(name, name)
        return name if name in COMMANDS and word not in self._verbs else None

    def _handle_line(self, first: str = "", *rest: str) -> None:
        first = first.lower()
        if name := self._command_named(first):
            command: Callable[..., None] = getattr(self, f"_{name}")
            try:
                signature(command).bind(*rest)
            except TypeError:
                raise _usage(name) from None
            command(*rest)
        elif not first:
            say(("Type a move or its number, or 'help'.", "dim"))
        elif self._actor == DEALER:
            self._play(" ".join(("deal", *([] if first == "deal" else [first]), *rest)))
        elif first.isdecimal() and not rest:
            self._play(self._menu.numbered(first))
        elif first in self._verbs:
            self._play_words(" ".join((first, *rest)))
        else:
            hint = suggest(first, [*self._menu.following([]), *COMMANDS]) or " Try 'help'."
            raise BadNotation(f"{quote(first)} is neither a move nor a command.{hint}")

    def _play_words(self, text: str) -> None:
        words = words_of(text)
        begun = self._menu.beginning(words)
        if begun and all(len(item.words) > len(words) for item in begun):
            print_items(begun)
            return
        try:
            self._play(text)
        except (BadNotation, IllegalMove) as error:
            hint = nearest_hint(text, [str(item.move) for item in self._menu.items])
            raise type(error)(error.message + hint, code=error.code) from None

    def _play(self, move: MoveLike) -> None:
        self.game.play(move, self._actor, expect=self._revision)

    def _take_back(self, seat: int | None, words: list[str]) -> None:
        numbers = [word for word in words if word != "anyway"]
        if len(numbers) > 1:
            raise _usage("undo")
        steps = _number(numbers[0], "undo") if numbers else 1
        # With a manual dealer the real table has the last word, and the log only follows it.
        if "anyway" in words or self.game.dealer == "manual":
            undo.undo_anyway(self.game, steps, self._people)
        else:
            undo.undo_fairly(self.game, steps, seat)

    # The commands

    def _moves(self, *words: str) -> None:
        text = " ".join(words)
        if not (items := self._menu.beginning(words_of(text))):
            raise BadNotation(f"No legal move begins with {quote(text)}.")
        if self._actor == DEALER:  # a number would be taken for a piece
            print_wrapped("  ".join(item.words[-1] for item in items), "In the pile: ")
        else:
            print_items(items)

    def _hint(self) -> None:
        if not isinstance(self._actor, int):
            raise BadNotation("There is no hint for the dealer. 'moves' lists the pile.")
        with self._keyboard.waiting_for("search"):
            move = bots.choose(self._hint_bot, self._position, self._actor, seed=self._seed)
        number = next(item.number for item in self._menu.items if item.move == move)
        say("Hint: ", (str(move), "bold"), f" (number {number})")

    def _undo(self, *words: str) -> None:
        self._take_back(self._screen.viewer, [word.lower() for word in words])

    def _redo(self, steps: str = "1") -> None:
        undo.redo(self.game, _number(steps, "redo"), self._bots)

    def _branch(self, name: str | None = None, ply: str | None = None) -> None:
        game, branches = self.game, self.game.branches()
        if name is None:
            for branch in branches:
                mark = "* " if branch.name == game.branch_name else "  "
                say(mark, (branch.name, "bold"), f" at ply {branch.ply}")
            return
        if ply is None and any(branch.name == name for branch in branches):
            self.game = self._store.game(game.name, name)
        else:
            at = None if ply is None else _number(ply.removeprefix("@"), "branch", least=0)
            self.game = game.branch(name, at)

    def _show(self) -> None:
        self._screen.draw(self.game, self._position, self._menu)

    def _log(self) -> None:
        if not (events := self._screen.events(self.game)):
            say("Nothing has been played or dealt yet.")
        print_runs(events, self.game.players)

    def _help(self) -> None:
        rows = [
            ("A move or its number", "Play it. Tab completes a word; Up recalls a line."),
            ("A move's first words", "List the moves that begin with them."),
        ]
        for name, (more, does) in COMMANDS.items():
            rows.append((f"{'/' * (name in self._verbs)}{name} {more}".strip(), does))
        print_table(("Type", "To"), [((typed, "bold"), does) for typed, does in rows])

    def _quit(self) -> None:
        raise EOFError


@contextmanager
def _refusals_shown() -> Iterator[None]:
    try:
        yield
    except LudologError as error:
        print_wrapped(error.message, style="red")


def _usage(command: str) -> BadNotation:
    more = COMMANDS[command][0]
    return BadNotation(f"Write '{command} {more}'." if more else f"Write '{command}' alone.")


def _number(word: str, command: str, least: int = 1) -> int:
    if not word.isdecimal() or len(word) > 9 or int(word) < least:
        raise _usage(command)
    return int(word)
