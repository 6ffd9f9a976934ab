import time

from django.core.management import BaseCommand

from club import ratings
from club.store import get_store


class Command(BaseCommand):
    help = "Put out players whose time has run out, and rate finished games."

    def add_arguments(self, parser):
        parser.add_argument("--once", action="store_true", help="Stop when there is nothing to do.")

    def handle(self, once, **options):
        while True:
            get_store().enforce_clocks()
            if ratings.catch_up():
                continue
            if once:
                return
            time.sleep(1)
