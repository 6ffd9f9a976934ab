"""`demo`: a tour of whatever games are installed."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from typing import Any

import ludolog
from ludolog import Conflict, Game, Store, UnknownRules
from ludolog.cli.commands.branches import print_tree
from ludolog.cli.commands.demo_games import SEED, DemoGame, PlannedMove, plan_game
from ludolog.cli.commands.reading import print_sentences
from ludolog.cli.commands.rules import installed
from ludolog.cli.failures import describe_crash
from ludolog.cli.options import Printing
from ludolog.cli.output import Part, flush, for_shell, print_json, print_lines, say
from ludolog.cli.urls import shown
from ludolog.cli.wording import standing, who
from ludolog.names import is_name
from ludolog.rules import Rules

_BRANCH = "what-if"
_NOTE = "Was there something better?"
_MAX_SENTENCES = 6
_BRIEF_PLIES, _BRIEF_SENTENCES = 3, 4


def demo(given: Printing) -> None:
    """Take a tour of a few seconds.

    Bots play every installed game into the database, under new names that begin with demo-, and
    each game gets an undo, a correction, a note and a branch to another ending. With --json it
    prints the Status of each ending.
    """
    games = {rules.name: rules for rules in installed().values()}.values()
    if not games:
        raise UnknownRules("No game is installed, so there is nothing to show.")
    with given.open(create=True) as store:
        plans = ((plan, *_store(store, plan)) for plan in _plans(games))
        if given.as_json:
            print_json([game.spectator().status() for _, *both in plans for game in both])
        else:
            _Tour(given, store).give(plans)


def _plans(games: Iterable[Rules[Any, Any]]) -> Iterator[DemoGame]:
    """The smallest table comes first, since that is the one that is drawn."""

    def size(rules: Rules[Any, Any]) -> float:
        with suppress(Exception):
            return len(ludolog.start(rules, seed=SEED).text())
        return float("inf")

    for rules in sorted(games, key=size):
        flush()
        try:
            plan = plan_game(rules)
        except Exception as error:  # one plug-in's fault should not end the tour
            warning = f"{rules.name} is left out. {describe_crash(error)}"
            say(("Warning: ", "bold yellow"), warning, err=True)
        else:
            yield plan


def _store(store: Store, plan: DemoGame) -> tuple[Game, Game]:
    """Play a plan into the database. Returns its main branch and its other ending."""
    main = _create(store, plan)
    _play(main, [plan.undone])
    main.undo()
    mistake = plan.mistake
    _play(main, mistake.typed(plan.main))
    main.amend([str(plan.main[mistake.ply - 1].move)], ply=mistake.ply)
    _play(main, plan.main[mistake.noticed :])
    main.set_note(_NOTE, at=plan.fork + 1)
    other = main.branch(_BRANCH, at=plan.fork)
    _play(other, plan.other)
    return main, other


def _create(store: Store, plan: DemoGame) -> Game:
    rules = plan.opening.rules
    stem = f"demo-{rules.name}" if is_name(f"demo-{rules.name}-{10**9}") else "demo"
    name, number = stem, 1
    while True:
        with suppress(Conflict):
            return store.create(rules, name, plan.opening.players, seed=SEED)
        number += 1
        name = f"{stem}-{number}"


def _play(game: Game, turns: Iterable[PlannedMove]) -> None:
    for turn in turns:
        game.play(turn.move, turn.seat)


class _Tour:
    """Tells what was stored, by the commands that would do the same."""

    def __init__(self, given: Printing, store: Store) -> None:
        self._db, self._store = shown(given.db), store
        self._headings = count(1)
        self._program = given.command()

    def give(self, plans: Iterator[tuple[DemoGame, Game, Game]]) -> None:
        say(("ludolog", "bold cyan"), (": board games as history", "bold"))
        say(("All that follows is really played, into ", "dim"), self._db, (".", "dim"))
        toured: list[Game] = []
        for plan, main, other in plans:
            (self._in_brief if toured else self._in_full)(plan, main, other)
            toured.append(main)
        if not toured:
            raise UnknownRules("No installed game could be played.", code="broken-plug-in")
        self._go_on(toured)

    def _heading(self, title: str) -> None:
        say()
        say((f" {next(self._headings)} ", "bold reverse"), (f" {title}", "bold"))

    def _command(self, words: str, *outcome: Part) -> None:
        say(("$ ", "dim"), (f"{self._program} {words}", "green"))
        if outcome:
            say("  ", *outcome)

    def _in_full(self, plan: DemoGame, main: Game, other: Game) -> None:
        name, rules, players, end = main.name, main.rules, main.players, main.position
        self._heading("Every move is an event in a log, and so is an undo")
        seats = for_shell(",".join(players))
        self._command(f"new {rules.name} --name {name} --players {seats} --seed {SEED}")
        seat = f" --seat {plan.undone.seat}" if len(plan.opening.to_act) > 1 else ""
        self._command(f"move {name} {plan.undone.move}{seat}")
        self._command(f"undo {name}", "Second thoughts. Bots take over and play it to the end.")

        self._heading("A mistyped move can be corrected, and any move can have a note")
        mistake = plan.mistake
        right = plan.main[mistake.ply - 1].move
        outcome = f"It had been typed as '{mistake.move.move}'. The later moves are played again."
        self._command(f"amend {name}@{mistake.ply} {right}", outcome)
        self._command(f"note {name}@{plan.fork + 1} {for_shell(_NOTE)}")

        self._heading("The table is projected from the log")
        self._command(f"show {name}")
        print_lines(end.sheet().spans())

        self._heading("Any point can branch to another ending")
        self._command(f"branch {name}@{plan.fork} {_BRANCH}", *_what_if(plan))
        say("  ", *standing(other.position))
        self._command(f"diff {name} {name}:{_BRANCH}")
        _print_some(ludolog.diff(end, other.position), _MAX_SENTENCES)

        self._heading("Nothing is lost, not even the move that was taken back")
        self._command(f"tree {name}")
        print_tree(self._store, main, main.view_as().tree())

    def _in_brief(self, plan: DemoGame, main: Game, other: Game) -> None:
        name, end = main.name, main.position
        self._heading(f"The same goes for {main.rules.title or main.rules.name}")
        first = end.ply // 2
        last = min(first + _BRIEF_PLIES, end.ply)
        self._command(f"diff {name}@{first} {name}@{last}")
        _print_some(ludolog.diff(main.at(first), main.at(last)), _BRIEF_SENTENCES)
        self._command(f"tree {name}")
        print_tree(self._store, main, main.view_as().tree())

    def _go_on(self, toured: list[Game]) -> None:
        first, last = toured[0], toured[-1]
        middle = f"{first.name}@{first.position.ply // 2}"
        ideas = {f"show {game.name}": "its whole table" for game in toured[1:]} | {
            f"replay {last.name}": "step through it by key",
            f"replay {last.name} --html tour.html": "or in a browser",
            f"show {middle} --seat 0": "what one player saw at the time",
            f"hint {middle}": "what a bot would have played there",
            f"branch {middle} mine": "try to do better",
            f"play {first.name}:mine": "and play on from there",
            "--help": "all the commands",
        }
        self._heading("Your turn")
        widest = max(map(len, ideas))
        for words, why in ideas.items():
            command = f"{self._program} {words:<{widest}}", "green"
            say(("$ ", "dim"), command, (f"  # {why}", "dim"))


def _what_if(plan: DemoGame) -> list[Part]:
    played, instead = plan.main[plan.fork], plan.other[0]
    mover = who(instead.seat, plan.opening.players)
    return ["What if ", mover, f" had played '{instead.move}', not '{played.move}'?"]


def _print_some(changes: ludolog.Diff, limit: int) -> None:
    """The first and the last sentences: games tend to end their account with the scores."""
    sentences = changes.sentences
    if len(sentences) <= limit + 1:
        print_sentences(sentences)
        return
    print_sentences(sentences[: limit // 2])
    say((f"  ({len(sentences) - limit} more)", "dim"))
    print_sentences(sentences[-(limit // 2) :])
