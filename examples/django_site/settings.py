"""Settings for trying the site on your own computer."""

from pathlib import Path

HERE = Path(__file__).parent

# The games are ludolog's, in a file or at a postgresql:// URL. Users and ratings are Django's.
LUDOLOG_STORE = HERE / "games.db"
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": HERE / "site.db",
        # SQLite has no row locks, so this does the work of `select_for_update`.
        "OPTIONS": {"transaction_mode": "IMMEDIATE"},
    }
}

DEBUG = True
SECRET_KEY = "replace this before anyone else can reach the site"
ROOT_URLCONF = "club.urls"
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "lobby"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
INSTALLED_APPS = [
    "club",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
