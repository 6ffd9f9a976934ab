"""Moves with no verb, or whose letter case matters, reach the rules as they were typed."""

import re
from typing import Annotated

import pytest

from ludolog.rules import Move, frozen, replace
from tests.cli.terminal import data, printed, run
from tests.toys import Counting

pytestmark = pytest.mark.usefixtures("folder")


@frozen
class Text(Move):
    notation = "{text}"
    text: Annotated[str, re.compile(r"[\w#=+-]+")]


class Letters(Counting):
    """Any of a few texts is a move."""

    name = "letters"
    move_types = (Text,)
    texts = ("Nf3", "bxc3", "Bxc3", "O-O", "Qh7#", "-h4", "log")

    def legal_moves(self, state, seat):
        return list(map(Text, self.texts))

    def apply(self, state, event):
        return replace(state, turn=1 - state.turn)


class Numbers(Letters):
    name = "numbers"
    texts = ("3", "1", "11-15")


@pytest.fixture(autouse=True)
def _own_rules(folder, monkeypatch):
    monkeypatch.setenv("LUDOLOG_RULES", f"{__name__}:Letters {__name__}:Numbers")


def played():
    return [event["text"] for event in data("log g")]


def test_every_command_keeps_a_moves_text():
    run("new letters --name g")
    for text in Letters.texts:
        run(["move", "g", text])
    run("amend g@1 Bxc3 bxc3 --insert")
    assert played() == ["Bxc3", "bxc3", *Letters.texts]
    assert run("moves g --flat Bxc3").stdout == "Bxc3\n"
    assert run("moves g --flat n").stdout == "Nf3\n"


@pytest.mark.parametrize("rules", [Letters, Numbers])
def test_the_prompt_takes_a_move_for_no_command_and_no_menu_number(rules):
    printed(f"play {rules.name} --name g --players Ann,Bo", *rules.texts)
    assert played() == list(rules.texts)


def test_a_version_may_follow_the_name_of_any_rules():
    assert data("new letters@1 --name g")["rules"] == data("rules letters@1")[0]["name"]
    assert [game["name"] for game in data("list --rules letters@1")] == ["g"]
    printed("play letters@1 --name h --players Ann,Bo")
    for command in "new", "rules", "play", "simulate", "stats", "fuzz":
        assert "Version 2 of letters" in printed(f"{command} letters@2", status=1)
