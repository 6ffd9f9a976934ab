"""How amounts, effects and pieces read. Views are built with these words."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby

from ludolog.games.arnak.components import CARDS, SITE_OF, SITES
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules.amounts import FREE, ICONS, Amount, C, count, counts
from ludolog.games.arnak.rules.effects import Effect

NUMERALS = {1: "I", 2: "II"}

#: The text and the symbol of each effect that has no parameters.
_PLAIN: dict[type[Effect], tuple[str, str]] = {
    fx.Fear: ("gain a Fear card", "fear"),
    fx.Exile: ("exile a card", "exile"),
    fx.MustDiscard: ("discard a card", "discard"),
    fx.Upgrade: ("upgrade a resource", "upgrade"),
    fx.Recall: ("bring an archaeologist home", ""),
    fx.MoveGuardian: (
        "move a guardian from your site to a vacant, unguarded camp or level I site, "
        "and activate that site",
        "",
    ),
    fx.Salvage: ("exile the rightmost item, then put any exiled item under your deck", ""),
    fx.Recruit: ("recruit an assistant", "recruit"),
    fx.Rescue: ("rescue an assistant", "rescue"),
    fx.Promote: ("promote an assistant to gold", "promote"),
    fx.Refresh: ("refresh an assistant", "refresh"),
    fx.RefreshAll: ("refresh all your assistants", ""),
    fx.SwapAssistant: ("swap an assistant for one in the supply, at the same level", ""),
    fx.Unslot: ("return an idol from its slot to your crates", ""),
}
_COUNTED = {
    "guardian": "guardian that you hold or stand with",
    "idol": "idol that you own",
    "archaeologist": "archaeologist that you have placed",
}
_FLAG_EFFECTS = {
    "fearless": "guardians give you no Fear this round",
    "all-planes": "all your travel icons are planes this round",
}
_DESTINATIONS = {"top": "on top of your deck", "bottom": "under your deck", "hand": "in your hand"}
_TEMPLE_ROWS = {"low": "bottom", "mid": "middle"}
_SUM = re.compile(r"\d+ \w+(?: \+ \d+ \w+)+")


def counted(number: int, name: str) -> str:
    return f"{number} {name if number == 1 else _plural(name)}"


def _plural(name: str) -> str:
    return name + ("es" if name.endswith("s") else "s")


def amount_text(amount: Amount) -> str:
    return " + ".join(counted(n, name) for name, n in counts(amount).items()) or "nothing"


def amount_parts(amount: Amount) -> list[str]:
    return [
        f"{counted(n, 'card')} to discard" if name == "discard" else counted(n, name)
        for name, n in counts(amount).items()
    ]


def price(amount: Amount) -> str:
    return listing(amount_parts(amount))


def in_prose(text: str) -> str:
    """Text with each "1 coin + 1 compass" written as "1 coin and 1 compass"."""
    return _SUM.sub(lambda found: listing(found[0].split(" + ")), text) if "+" in text else text


def capital(text: str) -> str:
    return text[0].upper() + text[1:]


def sentence(text: str) -> str:
    return f"{capital(text)}."


def listing(words: Iterable[str], last: str = "and") -> str:
    *others, final = words
    return f"{', '.join(others)} {last} {final}" if others else final


def _discounted(discount: Amount) -> str:
    if discount == FREE:
        return " for free"
    return f", {amount_text(discount)} off" if discount else ""


@cache
def text(effect: Effect) -> str:
    """An effect as a phrase in lower case."""
    match effect:
        case fx.Seq((fx.Reveal(), buy)):
            return text(buy)
        case fx.Seq(parts):
            return "; ".join(map(text, parts))
        case fx.Either(options, 1):
            return ", or ".join(map(text, options))
        case fx.Either(options, picks):
            return f"choose {picks} of: {', '.join(map(text, options))}"
        case fx.Trade(cost, then):
            price = "discard a card" if "discard" in counts(cost) else f"pay {amount_text(cost)}"
            return f"{price} to {text(then).replace('; ', ' and ')}"
        case fx.ExileSelf(then):
            return f"exile this card to {text(then)}"
        case fx.Passing(then):
            return f"pass to {text(then)}"
        case fx.Gain(amount):
            return f"gain {amount_text(amount)}"
        case fx.Per(amount, counter, most):
            return f"gain {amount_text(amount)} for each {_COUNTED[counter]} (at most {most})"
        case fx.Flag(name):
            return _FLAG_EFFECTS[name]
        case fx.Research(discount, notebook_only):
            return "research" + " with the notebook" * notebook_only + _discounted(discount)
        case fx.Borrow(gold):
            return f"use the {'gold' if gold else 'silver'} side of an assistant in the supply"
    return _card_text(effect) or _site_text(effect) or _PLAIN[type(effect)][0]


def _card_text(effect: Effect) -> str | None:
    match effect:
        case fx.DrawCards(cards, end):
            source = " from the bottom of your deck" if end == "bottom" else ""
            return f"draw {'a card' if cards == 1 else f'{cards} cards'}{source}"
        case fx.Sift(end, most, put_back):
            back = ", may put one back on top" if put_back else ""
            return (
                f"look at up to {most} {end} cards of your deck: keep one{back}, discard the rest"
            )
        case fx.Buy(None, discount):
            return "buy an item or artifact" + (f", {count(discount, C)} off" if discount else "")
        case fx.Buy(kind, discount, top):
            source = " from the row or its deck's revealed top" if top else ""
            return f"buy an {kind}{source}{_discounted(discount)}"
        case fx.Reveal(kind):
            return f"reveal the top {kind}"
        case fx.GainItem(to):
            return f"put an item from the row {_DESTINATIONS[to]} for free"
    return None


def _site_text(effect: Effect) -> str | None:
    match effect:
        case fx.Place(discount, True):
            return f"dig at a camp{_discounted(discount)}, and you may activate it twice"
        case fx.Place(discount):
            compasses = discount & ~ICONS
            more = f", and {amount_text(compasses)} off a discovery" if compasses else ""
            return f"dig or discover{_discounted(discount & ICONS)}{more}"
        case fx.Relocate(level):
            where = "camp or level I site" if level else "camp"
            return f"move a placed archaeologist to another {where} and activate it"
        case fx.Activate(where, sites, cost, done):
            which = f"{sites} different {where}s" if sites > 1 else f"a {where}"
            price = f" (level II costs {amount_text(cost)})" if cost else ""
            return f"activate {which}{price}" + (f" other than {done}" if done else "")
        case fx.ActivateTop(level):
            return f"activate the top level {NUMERALS[level]} site tile, then put it at the bottom"
        case fx.Overcome(discount, where):
            place = "on your site" if where == "own" else "where no other player stands"
            return f"overcome a guardian{_discounted(discount)} {place}"
    return None


def amount_symbols(amount: Amount) -> tuple[str, ...]:
    return tuple(name for name, number in counts(amount).items() for _ in range(number))


def symbols(effect: Effect) -> tuple[str, ...]:
    """The effect of a site, assistant, boon, idol or research row as a row of pictures."""
    match effect:
        case fx.Gain(amount):
            return amount_symbols(amount)
        case fx.Seq(parts):
            return tuple(symbol for part in parts for symbol in symbols(part))
        case fx.Either((first, second)):
            return (*symbols(first), "/", *symbols(second))
        case fx.Trade(cost, then):
            return (*amount_symbols(cost), "=>", *symbols(then))
        case fx.DrawCards(cards):
            return ("draw",) * cards
        case fx.GainItem():
            return ("item",)
        case fx.Buy(None, discount):
            return ("buy", f"-{count(discount, C)}")
        case fx.Buy():
            return ("artifact",)
        case fx.Overcome():
            return ("overcome",)
    return (_PLAIN[type(effect)][1],)


# The names of pieces


def card_name(name: str) -> str:
    """Starting cards of one name differ only in their travel icon."""
    card = CARDS[name]
    return (
        f"{card.name} ({', '.join(counts(card.travel))})" if card.kind == "starting" else card.name
    )


def helper_name(name: str) -> str:
    """An assistant's or a guardian's."""
    return name.replace("-", " ") if name.startswith("assistant") else f"guardian {name}"


def site_name(name: str) -> str:
    return name if SITES[name].level else f"camp {name}"


def space_name(name: str) -> str:
    site = SITE_OF[name]
    return site_name(site.id) + ("" if name == site.spaces[0] else " (second space)")


def temple_tile_name(stack: str) -> str:
    level, _, place = stack.partition("-")
    return f"{_TEMPLE_ROWS[level]} {place} temple tile" if place else "top temple tile"


def rival_tile_name(name: str) -> str:
    if name.startswith("dig-"):
        return f"dig for {_plural(name.removeprefix('dig-'))}"
    return f"buy an {name}" if name in ("item", "artifact") else name


# Abbreviations, shared by the drawings and the account of changes


LETTERS = {"coin": "C", "compass": "K", "tablet": "T", "arrowhead": "A", "jewel": "J"}
FLAGS = {"fearless": "no Fear from guardians", "all-planes": "all icons are planes"}
_LONGER = {"item": "free item", "artifact": "free artifact", "overcome": "free overcome"}


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def spelled(amounts: dict[str, int]) -> list[str]:
    """One symbol for each thing in an amount."""
    return [name for name, number in amounts.items() for _ in range(number)]


def short(symbols: Iterable[str]) -> str:
    """Symbols as the rules write them: `2T+A`, `discard => J`, `C / plane`."""
    words = []
    for name, copies in groupby(symbols):
        number = len(list(copies))
        word = LETTERS.get(name) or " " * (number > 1) + _LONGER.get(name, name)
        words.append(f"{number if number > 1 else ''}{word}")
    return "+".join(words).replace("+=>+", " => ").replace("+/+", " / ").replace("+-", " -")
