"""`note`, `tag`, `player`, `rename` and `delete`: what may be changed or erased."""

import sys
from typing import Annotated

import typer

from ludolog import Game, LudologError, Note, Store
from ludolog.cli import files
from ludolog.cli.failures import WrongUsage
from ludolog.cli.options import Writing, parse_tags, refuse_options_among
from ludolog.cli.output import print_json, print_lines, print_table, safe, say
from ludolog.cli.points import (
    GamePoint,
    GameText,
    HeadText,
    PointText,
    move_at,
    parse_game,
    parse_name,
    parse_point,
)
from ludolog.cli.wording import note_lines, told, with_id
from ludolog.events.text import decode
from ludolog.names import MAIN


def note(
    given: Writing,
    ctx: typer.Context,
    point: PointText,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="TEXT...", help="The note, or - to read it from standard input."),
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Erase the note.")] = False,
) -> None:
    """Write a note on a move, or read the notes.

    GAME@12 is move 12, GAME@0 the opening, GAME@e57 any event and GAME the latest move. A new note
    replaces the old. With no text it prints that point's note, or for GAME every note of the line.
    With --json it is a list of Note.
    """
    refuse_options_among(ctx, [point, *(words or ())])
    if words and remove:
        raise WrongUsage("Give either the note's text, or --remove.")
    where, text = parse_point(point), " ".join(words) if words else None
    if text == files.STANDARD:
        text = decode(files.read_bytes(text)).strip()
        if not text:
            raise WrongUsage("Standard input is empty. To erase a note, use --remove.")
    with given.game(where, given.key) as game:
        if text is None and not remove and where == where.head:
            notes = game.notes()
        else:
            event = move_at(game, where.ply) if where.event is None else where.event
            if text is not None or remove:
                game.set_note(text, event=event, **given.terms)
            notes = [one for one in game.notes(event=event) if one.event == event]
        if given.as_json:
            print_json(notes)
        elif notes:
            _note_liness(game, where, notes)
        else:
            say("Erased." if remove else "Noted." if text else f"There is no note on {where}.")


def _note_liness(game: Game, where: GamePoint, notes: list[Note]) -> None:
    events = {event.id: event for event in game.view_as().events(event=where.event)}
    for one in notes:
        event = events.get(one.event)
        by_id = where.event is not None or (event is not None and event.pile is not None)
        point = where.head._replace(event=one.event) if by_id else where._replace(ply=one.ply)
        say(
            (str(point), "bold"), "  ", *(told([event], game.players) if event else ["The opening"])
        )
        print_lines(note_lines(one.text, indent=2))


def tag(
    given: Writing,
    name: GameText,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="TAG...", help="NAME VALUE, or one or more NAME=VALUE."),
    ] = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Remove the tags with these names.")
    ] = False,
) -> None:
    """Set, remove or list a game's tags.

    For example: ludolog tag friday league=winter "title=The final". Players see only the tag
    'title'. With --json it prints the tags as an object.
    """
    changes = _tag_changes(words or [], remove=remove)
    with given.open() as store:
        game = store.game(parse_game(name), key=given.key)
        if changes:
            game.update(tags=changes, **given.terms)
        tags = dict(game.tags)
    if given.as_json:
        print_json(tags)
    elif tags:
        print_table(
            ("Tag", "Value"), [((one, "bold"), " ".join(tags[one].split("\n"))) for one in tags]
        )
    else:
        say(f"{name} has no tags.")


def _tag_changes(words: list[str], *, remove: bool) -> dict[str, str | None]:
    if remove:
        if not words:
            raise WrongUsage("Name the tags to remove.")
        return dict.fromkeys(words)
    if len(words) > 1 and "=" not in words[0]:
        return {words[0]: " ".join(words[1:])}
    return {**parse_tags(words)}


def player(
    given: Writing,
    name: GameText,
    seat: Annotated[int, typer.Argument(metavar="SEAT", help="The seat, from 0.")],
    player_name: Annotated[str, typer.Argument(metavar="NAME", help="Who plays it from now on.")],
    player_id: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Your own id for that player. By default, none."),
    ] = None,
) -> None:
    """Replace a player, in the results too. The old name and id are erased.

    With --json it prints {game, players, player_ids}.
    """
    with given.open() as store:
        game = store.game(parse_game(name), key=given.key)
        game.set_player(seat, player_name, player_id, **given.terms)
        if given.as_json:
            print_json({"game": game.name, "players": game.players, "player_ids": game.player_ids})
        else:
            players = ", ".join(map(with_id, game.players, game.player_ids))
            say(f"The players of {game.name} are now: {players}.")


def rename(
    given: Writing,
    name: HeadText,
    new_name: Annotated[str, typer.Argument(metavar="NAME", help="Its new name.")],
) -> None:
    """Rename a game, or any branch but main.

    With --json it prints the new {game, branch}, whose branch is null for a game.
    """
    game, branch = parse_name(name)
    with given.open() as store:
        if branch is None:
            store.rename(game, new_name, **given.terms)
            game = new_name
        else:
            new_branch = new_name.removeprefix(f"{game}:")
            handle = store.game(game, branch, key=given.key)
            handle.rename_branch(new_branch, **given.terms)
            branch = new_branch
    if given.as_json:
        print_json({"game": game, "branch": branch})
    else:
        say(f"Renamed {name} to {game if branch is None else GamePoint(game, branch)}.")


def delete(
    given: Writing,
    name: HeadText,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Erase a game for good, or delete any branch but main.

    A deleted branch's line stays in the tree, as abandoned. With --json it needs --yes, and prints
    {game, branch}, whose branch is null for a game.
    """
    game, branch = parse_name(name)
    if given.as_json and not yes:
        raise WrongUsage("With --json nobody can be asked, so add --yes.")
    with given.open() as store:
        if branch is None:
            if not yes:
                _confirm(f"Erase {_described(store, game)} for good?")
            store.delete(game, **given.terms)
        else:
            handle = store.game(game, branch, key=given.key)
            if not yes and branch != MAIN:  # which the store refuses
                _confirm(f"Delete the branch {name}? Its moves stay in the tree.")
            handle.delete_branch(**given.terms)
    if given.as_json:
        print_json({"game": game, "branch": branch})
    else:
        say(f"Deleted {name}.")


def _described(store: Store, name: str) -> str:
    """It asks the index, since a game that cannot be read can still be deleted."""
    for game in store.games(named=name):
        if game.name == name and not game.damaged:
            return f"the game {name} ({game.rules}: {', '.join(game.players)})"
    return f"the game {name}"


def _confirm(question: str) -> None:
    sys.stderr.write(f"{safe(question)} [y/N] ")
    sys.stderr.flush()
    answer = sys.stdin.buffer.readline(100)
    if not (answer and sys.stdin.isatty()):
        say(err=True)
    if answer.strip().lower() not in (b"y", b"yes"):
        raise LudologError("Nothing was deleted. Answer yes, or add --yes.", code="not-confirmed")
