"""Amounts of resources, travel icons and other costs, packed into one integer.

Amounts add, subtract and multiply as the rules write them: `2 * T + A`, `BOOT + C + A`.
"""

from functools import lru_cache

Amount = int

_NAMES = (
    *("coin", "compass", "tablet", "arrowhead", "jewel"),
    *("boot", "car", "boat", "plane"),
    *("discard", "idol"),
)
_WIDTH = 12
_FULL = (1 << _WIDTH) - 1

UNITS = {name: 1 << _WIDTH * index for index, name in enumerate(_NAMES)}
C, K, T, A, J, BOOT, CAR, BOAT, PLANE, DISCARD, IDOL = UNITS.values()

#: Masks: `amount & RESOURCES` is the part of an amount that is paid from stock.
RESOURCES = (C + K + T + A + J) * _FULL
ICONS = (BOOT + CAR + BOAT + PLANE) * _FULL
COINS_AND_COMPASSES = (C + K) * _FULL

#: A discount larger than any cost.
FREE = 99 * sum(UNITS.values())

_TOP_BITS = (C + K + T + A + J) << _WIDTH - 1


def count(amount: Amount, unit: Amount) -> int:
    """How many of one thing an amount holds: `count(stock, C)`."""
    return amount // unit & _FULL


def counts(amount: Amount) -> dict[str, int]:
    """What an amount holds, by name, without the zeros."""
    return dict(_counts(amount))


@lru_cache(4096)
def _counts(amount: Amount) -> dict[str, int]:
    return {name: number for name, unit in UNITS.items() if (number := count(amount, unit))}


def amount_of(numbers: dict[str, int]) -> Amount:
    """The reverse of `counts`."""
    return sum(number * UNITS[name] for name, number in numbers.items())


def holds(stock: Amount, resources: Amount) -> bool:
    """Is there enough of every resource? A shortfall borrows the top bit of its field."""
    return (stock | _TOP_BITS) - resources & _TOP_BITS == _TOP_BITS


@lru_cache(16384)
def less(cost: Amount, discount: Amount) -> Amount:
    """A cost after a discount, which never yields change."""
    return sum(max(0, count(cost, unit) - count(discount, unit)) * unit for unit in UNITS.values())


@lru_cache(4096)
def icon_count(icons: Amount) -> int:
    return sum(count(icons, unit) for unit in (BOOT, CAR, BOAT, PLANE))


@lru_cache(16384)
def shortfall(icons: Amount, travel: Amount) -> int:
    """How many icons of a travel cost stay unpaid when the two are matched as well as can be."""
    cars = count(icons, CAR) - count(travel, CAR)
    boats = count(icons, BOAT) - count(travel, BOAT)
    boots = count(icons, BOOT) - count(travel, BOOT) + max(cars, 0) + max(boats, 0)
    for_planes = count(travel, PLANE) - min(cars, 0) - min(boats, 0) - min(boots, 0)
    return max(0, for_planes - count(icons, PLANE))
