"""A whole browser frontend for any game, on the standard library and one `Seat`.

    python examples/web_table.py rune

It prints a private link at which you play seat 0 against bots. `frontend` is given the Seat and
nothing else, so no bug in it can show another player's hand.
"""

import argparse
import secrets
from contextlib import suppress
from html import escape
from urllib.parse import parse_qsl
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import ludolog
from ludolog import Game, LudologError, Seat, bots

STYLE = """
body { font: 16px system-ui; margin: 1em; display: flex; flex-wrap: wrap; gap: 1em }
main { flex: 3 30em } main svg { width: 100%; height: auto; max-height: 95vh }
aside { flex: 1 16em } select { width: 100%; margin-bottom: .5em } strong { color: #b00 }
"""


def page(seat: Seat, refusal: str = "") -> str:
    status = seat.status()
    names = dict(enumerate(status.players)) | {ludolog.DEALER: "Dealer"}
    if status.is_over:
        winners = " and ".join(names[winner] for winner in status.winners)
        heading = f"Game over. Won by {winners or 'nobody'}."
    else:
        heading = "Your move" if status.moves else "Waiting for the others"
    moves = "".join(f"<option>{escape(move.text)}</option>" for move in status.moves)
    log = "".join(
        f"<li>{escape(f'{names[event.seat]}: {event}')}</li>" for event in seat.events()[-12:]
    )
    return f"""<!doctype html><meta charset="utf-8"><title>{escape(status.game)}</title>
<style>{STYLE}</style><main>{seat.svg()}</main>
<aside><h2>{escape(heading)}</h2><p><strong>{escape(refusal)}</strong></p>
<form method="post">
<input type="hidden" name="revision" value="{status.revision}">
<input type="hidden" name="key" value="{secrets.token_hex(8)}">
<select name="move" size="12" aria-label="Moves" autofocus>{moves}</select>
<button name="do" value="play">Play</button> <button name="do" value="undo">Undo</button>
</form><ul>{log}</ul></aside>"""


def act(seat: Seat, form: dict[str, str]) -> None:
    # `expect` refuses a form from an old page, and `key` makes a double click count once.
    guards = {"expect": int(form.get("revision", "")), "key": form.get("key")}
    if form.get("do") == "undo":
        seat.undo(**guards)
    else:
        seat.play(form.get("move", ""), **guards)


def frontend(seat: Seat, path: str):
    """The WSGI application through which one person plays."""

    def application(request, respond):
        code, headers, body = "200 OK", [("Content-Type", "text/html; charset=utf-8")], ""
        if request["PATH_INFO"] != path:
            code = "404 Not Found"
        elif request["REQUEST_METHOD"] != "POST":
            body = page(seat)
        else:
            try:
                length = min(max(int(request.get("CONTENT_LENGTH") or 0), 0), 4096)
                act(seat, dict(parse_qsl(request["wsgi.input"].read(length).decode())))
                code, headers = "303 See Other", [*headers, ("Location", path)]
            except LudologError as error:
                code, body = "409 Conflict", page(seat, error.message)
            except ValueError:
                code, body = "400 Bad Request", page(seat, "That form is not one of ours.")
        respond(code, headers)
        return [body.encode()]

    return application


# The host, which alone holds the Game.


def let_bots_play(game: Game, bot: bots.Bot) -> None:
    while waiting := [seat for seat in game.position.to_act if seat != 0]:
        game.play(bots.choose(bot, game.position, waiting[0]), waiting[0])


class Handler(WSGIRequestHandler):
    timeout = 1  # a browser may open a spare connection and leave it idle

    def handle(self) -> None:
        with suppress(TimeoutError):
            super().handle()


def host(game: Game, bot: bots.Bot, port: int) -> None:
    path = f"/{secrets.token_urlsafe(16)}"
    with make_server("127.0.0.1", port, frontend(game.seat(0), path), WSGIServer, Handler) as web:
        print(f"Play {game.name} at http://127.0.0.1:{web.server_port}{path}", flush=True)
        while True:
            let_bots_play(game, bot)
            web.handle_request()


def main() -> None:
    parser = argparse.ArgumentParser(description="Play seat 0 in a browser.")
    parser.add_argument("rules")
    parser.add_argument("--bot", choices=bots.NAMES, default="greedy")
    parser.add_argument("--db", default=":memory:")
    parser.add_argument("--port", type=int, default=0)
    asked = parser.parse_args()
    try:
        with ludolog.open(asked.db) as store, suppress(KeyboardInterrupt):
            host(store.create(asked.rules), bots.named(asked.bot), asked.port)
    except LudologError as error:
        parser.exit(1, f"{error.message}\n")


if __name__ == "__main__":
    main()
