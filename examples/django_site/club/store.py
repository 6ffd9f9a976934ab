from functools import cache

from django.conf import settings
from django.utils import timezone

import ludolog
from club.rules import Bazaar


@cache
def get_store():
    """This process's store. It is opened on first use, and so after a server has forked."""
    # The store reads Django's clock, so that a test can set the time for both at once.
    return ludolog.open(settings.LUDOLOG_STORE, rules=[Bazaar], now=lambda: timezone.now())
