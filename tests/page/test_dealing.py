"""The host deals by hand, as at a real table."""

import pytest

from ludolog.rules import Component, Labels, Pile, replace
from tests.playing import notation
from tests.toys import Secrets

PIECES = {
    "whip": "Whip",
    "rope": "Rope",
    "aeroplane": "Aeroplane",
    "sea-turtle": "Sea Turtle",
    "guardians-crown": "Guardian's Crown",
    "g1": "Guardian 1",
    "g2": "Guardian 2",
    "g10": "Guardian 10",
}


class Market(Secrets, Labels):
    """Five named pieces are dealt to seat 0 before play."""

    name = "market"

    def start(self, players, options):
        return replace(super().start(players, options), deck=Pile.of("deck", PIECES), owed=(0,) * 5)

    def components(self, options):
        return {
            "card": {id: Component(name=name, text="Take a rope.") for id, name in PIECES.items()}
        }


@pytest.fixture
def game(store):
    return store.create(Market(), "shop", ["Ann", "Bo"], dealer="manual")


def test_pieces_are_dealt_by_typing_their_names_one_after_another(visit, club, game):
    host = visit(club.host_link(game="shop"))
    host.wait_for(".listed .choice")
    for left, name in enumerate(["whip", "rope", "sea turtle", "guardian’s", "guardian 1"]):
        if left < 3:  # the last ones are typed ahead
            host.wait_for(".summary", f"{len(PIECES) - left} pieces")
        host.page.keyboard.type(f"{name}\n")
    host.wait_for(".turn h2", "Ann to move")
    dealt = ["whip", "rope", "sea-turtle", "guardians-crown", "g1"]
    assert notation(game) == [f"deal {piece}" for piece in dealt]


def test_a_name_that_is_half_typed_outlasts_the_deals_typed_before_it(visit, club, game):
    host, held = visit(club.host_link(game="shop")), []
    host.wait_for(".listed .choice")
    host.page.route("**/moves*", lambda route: route.continue_() if held else held.append(route))
    host.page.keyboard.type("whip\nrope\nguard")
    while not held:
        host.page.wait_for_timeout(10)
    held[0].continue_()
    host.wait_for(".summary", f"{len(PIECES) - 2} pieces")
    host.wait_until_sent()
    assert notation(game) == ["deal whip", "deal rope"]
    assert host.page.get_by_label("Find a piece").input_value() == "guard"


def test_a_name_typed_when_no_deal_is_due_undoes_nothing(visit, club, game):
    game.play("deal whip rope g1 g2 g10")
    host = visit(club.host_link(game="shop"))
    host.wait_for(".turn h2", "Ann to move")
    host.page.keyboard.type("sea turtle\n")
    host.button("More").click()
    assert all(request.method == "GET" for request in host.requests)


def test_a_name_that_fits_several_pieces_deals_none(visit, club, game):
    host = visit(club.host_link(game="shop"))
    host.page.get_by_label("Find a piece").fill("guardian")
    host.press("Enter")
    names = [label.split(":")[0] for label in host.texts(".listed .choice")]
    assert names == ["Guardian 1", "Guardian 2", "Guardian 10", "Guardian's Crown"]
    assert (host.text("#confirm"), notation(game)) == ("Choose a piece", [])


def test_a_seat_is_told_where_a_deal_goes_and_sees_only_its_own(visit, club, game):
    host, bo = visit(club.host_link(game="shop")), visit(club.seat_links(game)[1])
    bo.wait_for(".turn h2", "Waiting for a deal: From deck, for Ann")
    host.choice("deal whip").click()
    assert host.text("#chosen") == "Whip: Take a rope."
    host.confirm()
    bo.wait_for(".recent", "1 piece dealt face down")
    assert "whip" not in bo.text("main").lower()


@pytest.mark.parametrize("rules", ["rune", "tikal", "arnak"])
def test_each_piece_on_offer_is_shown_with_its_picture_and_its_name(visit, club, store, rules):
    game = store.create(rules, "table", 2, dealer="manual")
    host = visit(club.host_link(game="table"))
    host.wait_for(".turn h2", f"Deal: {game.spectator().status(labels=True).dealing}")
    deals = game.position.legal_moves()
    assert host.page.locator(".choice > svg").count() == len(deals)
    assert not {deal.piece for deal in deals} & set(host.texts(".choice > span"))


def test_two_deals_that_were_entered_the_wrong_way_round_are_swapped_by_picking(visit, club, store):
    game = store.create("secrets", "toy", ["Ann", "Bo"], dealer="manual")
    for move in ("deal card-10", "deal card-11", "act draw", "deal card-12 card-13", "act end"):
        game.play(move)
    host = visit(club.host_link(game="toy", at=0))
    host.act("Correct this move")
    host.page.get_by_label("What is wrong").select_option(index=1)
    host.page.get_by_label("Correction").select_option("Swap it with another deal")
    host.page.get_by_role("radio", name="After move 1").first.check()
    host.in_dialog("Correct").click()
    host.wait_for("#notice", "The host corrected a deal")
    deals = [text.removeprefix("deal card-") for text in notation(game)]
    assert deals == ["10", "12", "act draw", "11", "13", "act end"]
