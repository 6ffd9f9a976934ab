"""One run of `ludolog play`: whose turn it is, and what becomes of each line that is typed."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from inspect import signature

from ludolog import DEALER, BadNotation, Conflict, Game, IllegalMove, LudologError, Store, bots
from ludolog.cli.bots import print_ranking, ranking
from ludolog.cli.matching import nearest_hint
from ludolog.cli.output import print_table, print_wrapped, say
from ludolog.cli.play import undo
from ludolog.cli.play.keyboard import Keyboard
from ludolog.cli.play.menu import Menu, words_of
from ludolog.cli.play.screen import Screen, print_runs
from ludolog.cli.points import GamePoint, move_at
from ludolog.cli.wording import listed, who
from ludolog.errors import quote, suggest
from ludolog.events.moves import Actor, verb_of
from ludolog.events.notation import MoveLike
from ludolog.events.text import tidy

#: Each command, which the Session's method `_NAME` runs: what may follow it, and what it does.
COMMANDS = {
    "moves": ("[WORDS]", "List the legal moves, or those with these words."),
    "hint": ("[PLY]", "Rank your moves, now or at a past ply."),
    "note": ("[@PLY] TEXT", "Add a note to the latest move, or to a past one."),
    "undo": ("[N] [anyway]", "Take back a move; 'anyway' crosses draws too."),
    "redo": ("[N]", "Restore what was undone."),
    "branch": ("[NAME [PLY]]", "List the branches, go to one, or start one."),
    "resign": ("", "Leave the game for good."),
    "show": ("", "Draw the table again."),
    "log": ("", "List the moves so far."),
    "help": ("", "Show this."),
    "quit": ("", "Leave, as Ctrl-D does. Every move is saved."),
}
_HINTS = 3
_HOW_TO_MOVE = "Type a move or its number, or 'help'.", "dim"
_ALIASES = {"?": "help", "exit": "quit"}


class Session:
    def __init__(
        self,
        store: Store,
        game: Game,
        seated: Mapping[int, bots.Bot],
        iterations: int | None,
        seed: int,
    ) -> None:
        self._store, self.game = store, game
        self._bots, self._iterations, self._seed = seated, iterations, seed
        self._people = [seat for seat in range(len(game.players)) if seat not in seated]
        self._keyboard = Keyboard()
        self._screen = Screen(self._keyboard, self._people)
        self._refresh()

    def _refresh(self) -> None:
        self._enforce_clocks()
        # The revision first: a move that another process makes in between then makes ours stale.
        self._revision = self.game.revision
        self._position = self.game.position
        self._actor: Actor | None = min(
            self._position.to_act,
            key=lambda actor: (actor not in self._bots, actor != self._screen.viewer),
            default=None,
        )
        self._menu = Menu(self._position.labelled_moves(self._actor))
        verbs = filter(None, map(verb_of, self.game.rules.move_types))
        self._verbs = {word.lower() for word in (*verbs, *self._menu.following([]))}

    def _enforce_clocks(self) -> None:
        if self.game.clock:
            self._store.enforce_clocks()

    def run(self) -> None:
        """Play until the game is over or the input ends."""
        names = self.game.players
        say("Playing ", (self.game.name, "bold"), " with ", *listed(range(len(names)), names), ".")
        if self._people:
            say(_HOW_TO_MOVE)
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
        self._enforce_clocks()
        with suppress(Conflict):  # another process moved first, or the bot is out of time
            self._play(move)
        if not self._people:
            spectator = self.game.spectator()
            for change in spectator.changes(self._revision, labels=True):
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
        game = self.game
        while self.game is game and not self._was_played_on():
            line = self._keyboard.ask(prompt, self._following, typist)
            with _refusals_shown():
                self._handle_line(line)
            self._enforce_clocks()

    def _was_played_on(self) -> bool:
        changes = self.game.spectator().changes(self._revision)
        return any(change.kind not in ("metadata", "takeback", "time") for change in changes)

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

    def _handle_line(self, line: str) -> None:
        first, *rest = line.split() or [""]
        text = tidy(line)
        if name := self._command_named(tidy(first).lower()):
            command: Callable[..., None] = getattr(self, f"_{name}")
            try:
                signature(command).bind(*rest)
            except TypeError:
                raise _usage(name) from None
            command(*rest)
        elif not text:
            say(_HOW_TO_MOVE)
        elif self._actor == DEALER:
            self._deal(tidy(" ".join(rest)) if first.lower() == "deal" else text)
        elif items := self._menu.numbered(text):
            self._menu.print_items(items) if "-" in text else self._play(items[0].move.text)
        else:
            self._play_words(text)

    def _deal(self, pieces: str) -> None:
        """Deal. Part of a piece's name or text lists the pieces that have it."""
        try:
            self._play(f"deal {pieces}")
        except (BadNotation, IllegalMove) as error:
            if not (found := self._menu.labelled_with(pieces)):
                raise
            print_wrapped(error.message, style="red")
            self._menu.print_items(found)

    def _play_words(self, text: str) -> None:
        """Play a move. Words that are no whole move list the moves that have them."""
        words = words_of(text)
        begun = self._menu.beginning(words)
        if begun and all(len(item.words) > len(words) for item in begun):
            self._menu.print_items(begun)
            return
        try:
            self._play(text)
        except (BadNotation, IllegalMove) as error:
            is_unread = isinstance(error, BadNotation)
            if is_unread and (found := self._menu.labelled_with(text)):
                self._menu.print_items(found)
                return
            if is_unread and words[0] not in self._verbs:
                hint = suggest(words[0], [*self._menu.following([]), *COMMANDS]) or " Try 'help'."
                message = f"{quote(text.split()[0])} is neither a move nor a command.{hint}"
                raise BadNotation(message) from None
            hint = nearest_hint(text, [item.move.text for item in self._menu.items])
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
        if not (items := self._menu.beginning(words_of(text)) or self._menu.labelled_with(text)):
            raise BadNotation(f"No legal move begins with {quote(text)}.")
        self._menu.print_items(items)

    def _hint(self, ply: str | None = None) -> None:
        seat, position = self._screen.viewer, self._position
        if ply is not None:
            position = self.game.at(_ply(ply, "hint"))
        elif self._actor == DEALER:
            raise BadNotation("There is no hint for the dealer. 'moves' lists the pile.")
        # Another seat's moves would show its hand.
        if seat is None or seat not in position.to_act:
            own = [str(event.ply - 1) for event in self.game.events() if event.seat == seat]
            latest = f" Your latest were at: {', '.join(own[-8:])}." if own else ""
            raise BadNotation(f"It was not your move at ply {position.ply}.{latest}")
        with self._keyboard.waiting_for("The bot"):
            ranked = ranking(position, seat, seed=self._seed, iterations=self._iterations)
        if position.ply == self._position.ply:
            number = next(item.number for item in self._menu.items if item.move == ranked[0][0])
            place = f" (number {number})" if self._menu.is_numbered else ""
            say("Hint: ", (ranked[0][0].text, "bold"), place)
        else:
            later = self.game.seat(seat).events()
            played = next((e for e in later if e.seat == seat and e.ply > position.ply), None)
            say(
                f"At ply {position.ply}",
                f" you played '{played}'. The best were:" if played else ":",
            )
        print_ranking(ranked[:_HINTS])

    def _note(self, first: str, *rest: str) -> None:
        ply = _ply(first, "note") if first.startswith("@") else None
        if not (words := (first, *rest) if ply is None else rest):
            raise _usage("note")
        event = move_at(self.game, ply)
        # The note that is there may be another person's, so it is neither shown nor replaced.
        old = [note.text for note in self.game.notes() if note.event == event]
        self.game.set_note("\n".join([*old, " ".join(words)]), event=event, expect=self._revision)
        here = GamePoint(self.game.name, self.game.branch_name)
        say("Noted. ", (f"To read the notes: ludolog note {here}", "dim"))

    def _resign(self) -> None:
        seat = self._actor if isinstance(self._actor, int) else self._screen.viewer
        if seat is None:
            raise BadNotation("The dealer cannot resign. Deal first, or type 'quit'.")
        self.game.seat(seat).resign(expect=self._revision)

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
            at = None if ply is None else _ply(ply, "branch")
            self.game = game.branch(name, at)

    def _show(self) -> None:
        self._screen.draw(self.game, self._position, self._menu)

    def _log(self) -> None:
        self._screen.print_log(self.game)

    def _help(self) -> None:
        rows = [
            ("A move or its number", "Play it. Tab completes a word; Up recalls a line."),
            ("Words, or numbers like 6-10", "List the moves that have them."),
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


def _ply(word: str, command: str) -> int:
    return _number(word.removeprefix("@"), command, least=0)
