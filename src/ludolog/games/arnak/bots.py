"""What bots need: how well a seat stands, and made-up secrets to search with."""

from collections.abc import Sequence
from random import Random

from ludolog.games.arnak.outlook import outlook
from ludolog.games.arnak.rules.assistants import RESCUE
from ludolog.games.arnak.state import RIVAL, Player, State, minus, plus, put
from ludolog.games.network import Network
from ludolog.rules import Pile, replace

_NETWORK = Network.of("ludolog.games.arnak")


def evaluate(state: State, seat: int) -> float:
    """The seat's expected score, less that of its best opponent."""
    seats = (0, RIVAL) if state.rival else range(len(state.players))
    scores = [_NETWORK.expect(outlook(state, one)) for one in seats]
    return scores.pop(seat) - max(scores)


# Making up the secrets that one seat cannot know


Pieces = tuple[str, ...]


def resample(state: State, seat: int, random: Random) -> State:
    """A seat's own deck holds no secret: it is piles, and the seat knows what each contains."""
    players = [
        player if other == seat else _resample_cards(player, random)
        for other, player in enumerate(state.players)
    ]
    state = replace(state, players=tuple(players))
    choosing = state.turn == seat
    return _resample_rescue(_resample_temple(state, choosing, random), choosing, random)


def _mix(groups: Sequence[Pieces], random: Random) -> list[Pieces]:
    """The same pieces in groups of the same sizes, whatever group each was in."""
    pool = sorted(piece for group in groups for piece in group)
    random.shuffle(pool)
    return [tuple([pool.pop() for _ in group]) for group in groups]


def _resample_cards(player: Player, random: Random) -> Player:
    """Cards whose place follows from public play stay there, such as an item just bought."""
    unknown = player.hand
    for card in player.known:
        unknown = minus(unknown, card)
    blurred = [pile for pile in player.deck if pile.name in player.blurred]
    hand, sifted, *piles = _mix([unknown, player.sifted, *(p.pieces for p in blurred)], random)
    mixed = {old.name: Pile.of(old.name, new) for old, new in zip(blurred, piles, strict=True)}
    return replace(
        player,
        hand=plus(player.known, *hand),
        sifted=plus(sifted),
        deck=tuple(mixed.get(pile.name, pile) for pile in player.deck),
    )


def _resample_temple(state: State, choosing: bool, random: Random) -> State:
    temple = state.temple
    put_back = temple.hidden_pile
    groups = [temple.bonus_pile.pieces, put_back.pieces if put_back else ()]
    unseen, hidden, seen = _mix([*groups, () if choosing else temple.seen], random)
    temple = replace(
        temple,
        bonus_pile=Pile.of(temple.bonus_pile.name, unseen),
        hidden_pile=None if put_back is None else Pile.of(put_back.name, hidden),
        seen=temple.seen if choosing else plus(seen),
    )
    return replace(state, temple=temple)


def _resample_rescue(state: State, choosing: bool, random: Random) -> State:
    stack, pile = state.assistants[RESCUE], state.assistant_pile
    unseen, under, seen = _mix([pile.pieces, stack.under, () if choosing else stack.seen], random)
    stack = replace(stack, under=under, seen=stack.seen if choosing else seen)
    assistants = put(state.assistants, RESCUE, stack)
    return replace(state, assistants=assistants, assistant_pile=Pile.of(pile.name, unseen))
