"""All that the page asks of ludolog. The player is the host too, so may undo anything."""

import json

import ludolog
from ludolog import bots

YOU, BOT = 0, 1
RIVAL = bots.Search(seconds=0.5)


def answer(text):
    """Carry out one request from the page, and give the screen that follows. Both are JSON."""
    request, refusal = json.loads(text), None
    # Closing the store leaves all of it in the one file, ready for the browser to save.
    with ludolog.open("/saved/games.db") as store:
        newest = store.games(newest_first=True, limit=1)
        game = store.game(newest[0].id) if newest else new_game(store)
        try:
            if request["game"]:
                game = store.game(request["game"], request["branch"])
            game = carry_out(store, game, request)
        except ludolog.LudologError as error:
            refusal = error.message
        return json.dumps(screen(store, game) | {"refusal": refusal})


def new_game(store):
    return store.create("rune", players=["Player", "Bot"])


def carry_out(store, game, request):
    match request:
        case {"do": "new"}:
            return new_game(store)
        case {"do": "play", "move": move, "expect": expect}:
            game.play(move, YOU, expect=expect)
        case {"do": "bot"} if BOT in game.position.to_act:
            game.play(bots.choose(RIVAL, game.position, BOT), BOT)
        case {"do": "undo", "to": ply, "expect": expect}:
            game.undo(to=ply, expect=expect)
        case {"do": "branch", "at": ply, "expect": expect}:
            return game.branch(f"try-{len(game.branches())}", at=ply, expect=expect)
    return game


def screen(store, game):
    seat = game.view_as(YOU)
    status = seat.status(labels=True)
    moves = zip(status.moves, game.position.legal_moves(YOU), strict=True)
    events = seat.events(labels=True)
    return {
        **status.model_dump(mode="json", exclude={"view", "moves"}),
        "svg": seat.svg(),
        "moves": [
            {"text": one.text, "label": one.label, "spots": game.rules.spots(status.view, move)}
            for one, move in moves
        ],
        "played": [
            {"ply": event.ply, "seat": event.seat, "label": event.label}
            for event in events
            if event.seat != ludolog.DEALER
        ],
        "games": [info.name for info in store.games(newest_first=True)],
        "branches": [info.name for info in game.branches()],
    }
