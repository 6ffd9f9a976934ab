from django.conf import settings
from django.db import models


class Placing(models.Model):
    """Where a user came in a finished game, and what that did to their rating."""

    game_id = models.BigIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    place = models.IntegerField()
    points = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game_id", "user"], name="once_a_game")]


class Bookmark(models.Model):
    """The one row that says how much of the store's feed the placings reflect."""

    cursor = models.TextField(null=True)
