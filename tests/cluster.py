"""A PostgreSQL cluster of our own, in a temporary folder, for tests and benchmarks."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from urllib.parse import quote

USER = "club"
PASSWORD = "s3cret-Pa55"
# It only names the socket, which is in the cluster's own folder. No TCP port is opened.
_PORT = 54329


def programs():
    """The folder of the server's programs, which Debian keeps off PATH. None if there is none."""
    folders = [Path(found).resolve().parent for found in [shutil.which("initdb")] if found]
    with suppress(OSError):
        folders.append(Path(subprocess.check_output(["pg_config", "--bindir"], text=True).strip()))
    folders += sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    return next((folder for folder in folders if (folder / "initdb").exists()), None)


def what_is_missing():
    if os.name != "posix":
        return "the tests reach PostgreSQL through a Unix socket"
    if not (find_spec("psycopg") and find_spec("psycopg_pool")):
        return "the extra 'postgres' is not installed"
    return None if programs() else "PostgreSQL is not installed"


class Cluster:
    """Runs within `with`. Unless it is `durable` it never syncs, which only a power cut shows."""

    def __init__(self, *, durable=False):
        self._programs = programs()
        self._settings = {"listen_addresses": "", "port": _PORT}
        self._settings |= {} if durable else {"fsync": "off", "max_connections": 200}
        # Each store is some forty files, which a disk is slow to make and to remove.
        has_memory = os.path.isdir("/dev/shm") and shutil.disk_usage("/dev/shm").free > 2**31
        self._parent = "/dev/shm" if has_memory and not durable else None
        self._stores = count(1)
        self._server = None
        # PostgreSQL refuses to run as root.
        self._owner = {"user": "postgres", "group": "postgres"} if os.getuid() == 0 else {}

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="ludolog-pg-", dir=self._parent))
        try:
            (self.folder / "password").write_text(PASSWORD)
            if self._owner:
                for path in (self.folder, self.folder / "password"):
                    shutil.chown(path, **self._owner)
            command = [self._programs / "initdb", "data", "-U", USER, "--pwfile=password"]
            command += ["--auth=md5", "--encoding=UTF8", "--locale=C", "--no-sync"]
            subprocess.run(command, cwd=self.folder, check=True, capture_output=True, **self._owner)
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        settings = {**self._settings, "unix_socket_directories": self.folder}
        command = [self._programs / "postgres", "-D", "data"]
        command += [f"--{name}={value}" for name, value in settings.items()]
        with (self.folder / "log").open("a") as log:
            self._server = subprocess.Popen(command, cwd=self.folder, stderr=log, **self._owner)
        deadline = time.monotonic() + 120
        while self.run("pg_isready", check=False).returncode:
            is_starting = self._server.poll() is None and time.monotonic() < deadline
            assert is_starting, (self.folder / "log").read_text()
            time.sleep(0.02)

    def stop(self):
        """In immediate mode, which is a crash: the next start recovers from the WAL."""
        if self._server is not None:
            self._server.send_signal(signal.SIGQUIT)
            self._server.wait()

    def database(self, name="postgres", user=USER, password=PASSWORD):
        return f"postgresql://{user}:{password}@{quote(str(self.folder), safe='')}:{_PORT}/{name}"

    def url(self):
        """Where there is no store yet: a schema that nothing has used."""
        return f"{self.database()}?schema=store_{next(self._stores)}"

    def connect(self, url=None):
        """A plain connection. With a store's URL, its tables need no schema in front."""
        import psycopg

        database, _, schema = (url or self.database()).partition("?schema=")
        options = f"-c search_path={schema or 'ludolog'}"
        return psycopg.connect(database, autocommit=True, options=options)

    def sql(self, url, statement, *values):
        with self.connect(url) as db:
            cursor = db.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else None

    def run(self, program, *arguments, check=True, **options):
        """One of PostgreSQL's own clients, on this cluster."""
        command = [self._programs / program, "-d", self.database(), *arguments]
        return subprocess.run(command, check=check, capture_output=True, **options)
