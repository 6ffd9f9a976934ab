"""Make the docs' screenshots: each game part-way, with a move chosen by the seat to act.

Run `python -m docs.images.screenshots` in the repository, with the `test` extra, Pillow and
chromium installed.
"""

from io import BytesIO
from pathlib import Path

from PIL import Image

import ludolog
from ludolog import bots
from ludolog.server import create_app
from tests.page.chromium import chromium
from tests.page.club import HOST_TOKEN, Club
from tests.page.tab import Tab
from tests.server.serving import serving

SEED = 3
WINDOW = {"width": 1360, "height": 820}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
GAP = 24
#: The rules, the players, how many moves to make at least, and the kind of move to show.
SCENES = [
    ("rune", ["Ann", "Bo"], 10, "lay"),
    ("tikal", ["Ann", "Bo", "Cy"], 215, "lay"),
    ("arnak", ["Ann", "Bo", "Cy"], 150, "discover"),
]


def play_until(game, moves, verb):
    """Let a bot play every seat, and return the move to show without making it."""
    while True:
        move = bots.choose("greedy", game.position, seed=SEED)
        if game.position.ply >= moves and str(move).startswith(verb):
            return move
        game.play(move)


def photograph(context, link, position, move):
    tab = Tab(context, link)
    tab.wait_for_ply(position.ply)
    tab.wait_for_controls()
    while tab.selected() != str(move):
        tab.press("ArrowDown")  # a click would play the move
    tab.page.wait_for_timeout(1000)  # for the marks, and for a phone to scroll to the move
    picture = Image.open(BytesIO(tab.page.screenshot())).convert("RGB")
    context.close()
    return picture


def side_by_side(pictures):
    width, height = pictures[0].size
    row = Image.new("RGB", (len(pictures) * (width + GAP) - GAP, height), "white")
    for number, picture in enumerate(pictures):
        row.paste(picture, (number * (width + GAP), 0))
    return row


def save_small(picture, name):
    small = picture.quantize(256, Image.Quantize.MEDIANCUT, kmeans=3)
    small.save(Path(__file__).with_name(f"{name}.png"), optimize=True)


def main():
    store, phones = ludolog.open(":memory:"), []
    with store, serving(create_app(store, token=HOST_TOKEN)) as address, chromium() as browser:
        for rules, players, moves, verb in SCENES:
            game = store.create(rules, f"friday-{rules}", players, seed=SEED)
            move = play_until(game, moves, verb)
            link = Club(address).seat_links(game)[game.position.to_act[0]]
            scene = link, game.position, move
            save_small(photograph(browser.new_context(viewport=WINDOW), *scene), rules)
            phones.append(photograph(browser.new_context(**PHONE), *scene))
    save_small(side_by_side(phones), "phones")


if __name__ == "__main__":
    main()
