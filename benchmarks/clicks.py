"""How many clicks a turn takes in the browser, over whole games.

A bot plays a game for two. Its moves are then made again in Chromium, by clicking as a player
would, and every click is counted. A turn ends when another seat is awaited, or the game is over.
"""

import argparse

import ludolog
from ludolog import bots, page
from ludolog.server import create_app
from tests.page.chromium import chromium
from tests.page.club import HOST_TOKEN, Club
from tests.page.tab import Tab
from tests.server.serving import serving

TARGETS = {"arnak": 4, "tikal": 8, "rune": None}


def bots_game(rules, bot, seed):
    """The positions of a whole game, and the moves between them."""
    positions, moves = [ludolog.start(rules, 2, seed=seed)], []
    while not positions[-1].is_over:
        moves.append(str(bots.choose(bot, positions[-1], seed=seed)))
        positions.append(positions[-1].play(moves[-1]))
    return positions, moves


def count_turns(positions, moves):
    """A seat that is alone in a round of Arnak ends a turn and is awaited again."""
    steps = zip(positions, moves, positions[1:], strict=False)
    return sum(move == "end" or before.to_act != after.to_act for before, move, after in steps)


def longest_choice(game, moves):
    """The choice on the page that plays the most of the next moves, and the spots to click."""
    seat = game.seat(game.position.to_act[0])
    offered = page.frame(page.Reader(game, seat, reveal=False, is_host=False)).choices
    fitting = [one for one in offered if one.moves == moves[: len(one.moves)]]
    choice = max(fitting, key=lambda one: len(one.moves))
    # Pointing at a hex shows the cheapest walk to it. If that is the one, no figure is picked.
    last = choice.spots[-1:]
    shown = next((one for one in offered if one.badge and one.spots[-1:] == last), None)
    is_alone = [one for one in offered if set(last) <= set(one.spots)] == [choice]
    return choice.text, last if shown is choice or is_alone else choice.spots


def count_clicks(tab, game, moves):
    clicks = 0
    while (ply := game.position.ply) < len(moves):
        tab.wait_for_ply(ply)
        sent = tab.moves_sent()
        clicks += tab.pick(*longest_choice(game, moves[ply:]))
        if tab.moves_sent() == sent:
            tab.confirm()
            clicks += 1
        tab.wait_until_sent()
    return clicks


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", default=list(TARGETS))
    parser.add_argument("--bot", default="greedy")
    parser.add_argument("--seeds", type=int, nargs="+", default=[101])
    given = parser.parse_args()
    print("| Game | Turns | Moves | Clicks | Clicks a turn | Target |\n" + "|---" * 6 + "|")
    store = ludolog.open(":memory:")
    with store, serving(create_app(store, token=HOST_TOKEN)) as address, chromium() as browser:
        window = browser.new_context(viewport={"width": 1280, "height": 800})
        for rules in given.rules:
            turns = plies = clicks = 0
            for seed in given.seeds:
                positions, moves = bots_game(rules, given.bot, seed)
                game = store.create(rules, players=2, seed=seed)
                tab = Tab(window, Club(address).host_link(game=game.name, **{"as": "turn"}))
                clicks += count_clicks(tab, game, moves)
                assert game.position == positions[-1]
                tab.page.close()
                turns, plies = turns + count_turns(positions, moves), plies + len(moves)
            figures = rules, turns, plies, clicks, f"{clicks / turns:.1f}", TARGETS[rules] or ""
            print("| " + " | ".join(map(str, figures)) + " |", flush=True)


if __name__ == "__main__":
    main()
