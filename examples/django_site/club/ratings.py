"""Elo ratings, kept in Django's tables by following the store's feed."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Sum

import ludolog
from club.models import Bookmark, Placing
from club.store import get_store

FIRST_RATING = 1500
MOST_POINTS = 32


def rated_users():
    return User.objects.annotate(rating=FIRST_RATING + Sum("placing__points", default=0.0))


@transaction.atomic
def catch_up():
    """Read the next part of the feed, and say whether there was any.

    The placings and the cursor are saved together or not at all, so a crash can neither
    skip a game nor count one twice. The lock makes two referees take turns.
    """
    bookmark, _ = Bookmark.objects.select_for_update().get_or_create(pk=1)
    try:
        changes = get_store().changes(after=bookmark.cursor)
    except ludolog.Conflict:  # the store was restored from a backup, so start again
        Placing.objects.all().delete()
        bookmark.delete()
        return True
    for change in changes:
        if change.kind == "delete" or (change.branch == "main" and change.kind != "metadata"):
            results = get_store().results(game=change.game_id) if change.is_over else []
            rate(change.game_id, results)
    if changes:
        bookmark.cursor = changes[-1].cursor
        bookmark.save()
    return bool(changes)


def rate(game_id, results):
    """Make a game's placings match its results. An undone or deleted game has none."""
    ids = [result.player_id for result in results]
    members = {str(user.pk): user.pk for user in User.objects.filter(pk__in=ids)}
    places = {members[r.player_id]: r.place for r in results if r.player_id in members}
    placings = Placing.objects.filter(game_id=game_id)
    if places == dict(placings.values_list("user", "place")):
        return
    placings.delete()  # which gives back their points
    users = rated_users().filter(pk__in=places)
    for user in users:
        duels = [surprise(user, rival, places) for rival in users if rival != user]
        points = MOST_POINTS * sum(duels) / max(len(duels), 1)
        Placing.objects.create(game_id=game_id, user=user, place=places[user.pk], points=points)


def surprise(user, rival, places):
    """How much better a user did against one rival than their ratings foretold."""
    own, other = places[user.pk], places[rival.pk]
    outcome = 0.5 if own == other else own < other
    return outcome - 1 / (1 + 10 ** ((rival.rating - user.rating) / 400))
