"""Create, seed and serve the site that a setup file describes."""

import json
import sys
from pathlib import Path

import django
from django.conf import settings
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler

from testbeds.ledger import settings as project


class PromptHandler(WSGIRequestHandler):
    # Headers and body are separate writes, between which Nagle's algorithm waits 40 ms.
    disable_nagle_algorithm = True


def create(database: str) -> None:
    sqlite = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": database,
        "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"},
    }
    constants = {name: value for name, value in vars(project).items() if name.isupper()}
    settings.configure(**constants, DATABASES={"default": sqlite})
    django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0)


def seed(username: str, password: str, users: int, entries: list[tuple[str, int]]) -> None:
    # Models can be imported only after django.setup().
    from django.contrib.auth.models import User

    from testbeds.ledger.models import Entry

    User.objects.create_superuser(username, f"{username}@example.com", password)
    names = [f"user{number:03}" for number in range(1, users)]
    User.objects.bulk_create(User(username=name, email=f"{name}@example.com") for name in names)
    Entry.objects.bulk_create(Entry(name=name, amount=amount) for name, amount in entries)


def serve(host: str, port: int) -> None:
    with ThreadedWSGIServer((host, port), PromptHandler) as server:
        server.set_app(StaticFilesHandler(WSGIHandler()))
        server.serve_forever()


if __name__ == "__main__":
    setup = json.loads(Path(sys.argv[1]).read_text())
    create(setup["database"])
    seed(**setup["seed"])
    serve(*setup["address"])
