"""Each test has a real store in memory, and a clock that moves only when the test says so."""

from datetime import UTC, datetime, timedelta
from unittest.mock import patch

from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client, TestCase, override_settings

from club import ratings
from club.models import Bookmark
from club.rules import Bazaar
from club.store import get_store
from ludolog.testing import check_rules

UNRATED = {"ann": 1500, "bo": 1500, "cy": 1500}


class Member:
    """A user with a browser, whose clicks send the form of the page that they last loaded."""

    def __init__(self, name):
        self.user, self.browser = User.objects.create(username=name), Client()
        self.browser.force_login(self.user)

    def load(self):
        self.page = self.browser.get("/games/1/")
        return self.page

    def click(self, do):
        """Gives what the next page complains of, but keeps the old page, as the Back key would."""
        shown = self.page.context
        form = {"do": do, "expect": shown["status"].revision, "page": shown["page"]}
        answer = self.browser.post("/games/1/act", form, follow=True)
        return [str(message) for message in answer.context["messages"]]

    def do(self, do):
        self.load()
        assert self.click(do) == []

    def has_the_turn(self):
        return bool(self.browser.get("/").context["my_turn"])


@override_settings(LUDOLOG_STORE=":memory:")
class AtATable(TestCase):
    def setUp(self):
        self.now = datetime(2030, 1, 1, tzinfo=UTC)
        self.enterContext(patch("django.utils.timezone.now", lambda: self.now))
        self.addCleanup(get_store.cache_clear)
        self.store = self.enterContext(get_store())
        self.members = self.ann, self.bo, self.cy = [Member(name) for name in UNRATED]
        self.ann.browser.post(
            "/", {"rivals": [self.bo.user.pk, self.cy.user.pk], "clock": "5m+10s"}
        )
        self.game = self.store.game(1)

    def referee(self):
        """Let the referee work, and give the ratings."""
        call_command("referee", once=True)
        return {user.username: round(user.rating) for user in ratings.rated_users()}


class Playing(AtATable):
    def test_everyone_bids_from_the_page_that_they_loaded_at_the_start(self):
        for member in self.members:
            pot = member.load().context["pot"]
        refusals = self.ann.click("bid 6") + self.bo.click("bid 6") + self.cy.click("bid 1")
        self.assertEqual(refusals, [])
        told = f"ann bid 6, bo bid 6, cy bid 1. cy takes the {pot} coins."
        self.assertContains(self.bo.load(), told)

    def test_a_page_from_an_earlier_round_cannot_bid(self):
        old_page = self.ann.load()
        for member in self.members:
            member.do("bid 1")
        self.ann.page = old_page
        self.assertEqual(len(self.ann.click("bid 2")), 1)
        self.assertEqual(self.game.position.ply, 3)

    def test_a_double_click_bids_once(self):
        self.ann.load()
        self.assertEqual(self.ann.click("bid 2") + self.ann.click("bid 2"), [])
        self.assertIn("The game has moved on.", self.ann.click("bid 3")[0])
        self.assertEqual(self.game.position.ply, 1)

    def test_a_sealed_bid_is_secret_and_can_be_changed_after_a_rivals(self):
        self.ann.do("bid 4")
        self.bo.do("bid 2")
        self.assertContains(self.ann.load(), "Bid 4")
        self.assertNotContains(self.bo.load(), "Bid 4")
        self.ann.do("undo")
        self.assertEqual([member.has_the_turn() for member in self.members], [True, False, True])

    def test_taking_a_players_name_gives_neither_their_games_nor_their_seat(self):
        User.objects.filter(username="ann").update(username="anna")
        stranger = Member("ann")
        self.assertEqual((self.ann.has_the_turn(), stranger.has_the_turn()), (True, False))
        stranger.load()
        self.assertEqual(stranger.click("bid 1"), ["A spectator cannot move."])

    def test_the_others_play_on_when_one_leaves(self):
        self.cy.do("leave")
        self.ann.do("bid 3")
        self.bo.do("bid 2")
        self.assertContains(self.cy.load(), "ann bid 3, bo bid 2, cy bid 1. ann takes")
        self.assertEqual([member.has_the_turn() for member in self.members], [True, True, False])

    def test_a_clock_runs_until_its_player_bids(self):
        self.now += timedelta(seconds=60)
        self.ann.do("bid 1")
        self.now += timedelta(seconds=30)
        clocks = [player["seconds"] for player in self.ann.load().context["players"]]
        self.assertEqual(clocks, [300 - 60 + 10, 300 - 90, 300 - 90])

    def test_a_late_player_cannot_bid_and_is_put_out(self):
        self.ann.do("bid 1")
        self.bo.do("bid 2")
        self.cy.load()
        self.now += timedelta(minutes=5, seconds=1)
        self.assertEqual(self.cy.click("bid 3"), ["Your time has run out."])
        self.referee()
        self.assertContains(self.ann.load(), "Out of time")
        self.assertTrue(self.ann.has_the_turn())

    def test_too_few_rivals_and_a_missing_game_are_refused(self):
        page = self.ann.browser.post("/", {"rivals": [self.bo.user.pk], "clock": "3d/turn"})
        self.assertContains(page, "errorlist nonfield")
        self.assertEqual(self.ann.browser.get("/games/2/").status_code, 404)

    def test_the_rules_pass_the_fuzzer(self):
        check_rules(Bazaar)


class Rating(AtATable):
    ANN_BO_CY = {"ann": 1516, "bo": 1500, "cy": 1484}

    def setUp(self):
        """Cy leaves, and so comes last. All three bids match for four rounds."""
        super().setUp()
        self.cy.do("leave")
        for card in 1, 2, 3, 4:
            self.ann.do(f"bid {card}")
            self.bo.do(f"bid {card}")
        # Cy's bids are 5 and then 6, so whoever bids 6 now takes the pot of five rounds.
        for member, card in (self.ann, 6), (self.bo, 5), (self.ann, 5), (self.bo, 6):
            member.do(f"bid {card}")

    def test_a_finished_game_counts_once(self):
        self.assertEqual(self.referee(), self.ANN_BO_CY)
        self.game.set_tag("league", "autumn")
        self.game.branch("what-if", at=3)
        self.assertEqual(self.referee(), self.ANN_BO_CY)

    def test_a_crash_saves_neither_the_ratings_nor_the_cursor(self):
        with (
            patch.object(Bookmark, "save", side_effect=[None, OSError]),
            self.assertRaises(OSError),
        ):
            self.referee()
        self.assertEqual({user.rating for user in ratings.rated_users()}, {1500})
        self.assertEqual(self.referee(), self.ANN_BO_CY)

    def test_an_undone_game_gives_its_points_back_until_it_ends_again(self):
        self.referee()
        self.game.undo()
        self.assertEqual(self.referee(), UNRATED)
        self.ann.do("leave")
        self.assertEqual(self.referee(), {"ann": 1500, "bo": 1516, "cy": 1484})

    def test_a_corrected_game_counts_with_its_new_result(self):
        self.referee()
        self.game.amend(
            ["0: bid 5", "1: bid 6", "2: bid 6", "0: bid 6", "1: bid 5"], ply=14, count=5
        )
        self.assertEqual(self.referee(), {"ann": 1500, "bo": 1516, "cy": 1484})

    def test_a_deleted_game_gives_its_points_back(self):
        self.referee()
        self.store.delete(self.game.id)
        self.assertEqual(self.referee(), UNRATED)

    def test_a_closed_account_does_not_stop_the_rating_of_the_others(self):
        self.bo.user.delete()
        self.assertEqual(self.referee(), {"ann": 1516, "cy": 1484})

    def test_ratings_start_again_when_the_store_is_replaced(self):
        self.referee()
        get_store.cache_clear()
        self.enterContext(get_store())
        self.assertEqual(self.referee(), UNRATED)
