"""A PostgreSQL cluster of our own, in a temporary folder, for tests and benchmarks."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from urllib.parse import quote

USER = "club"
PASSWORD = "s3cret-Pa55"
# It only names the socket, which is in the cluster's own folder. No TCP port is opened.
_PORT = 54329
PGBOUNCER = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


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

    def __init__(self, *, durable=False, standby_of=None):
        self._programs = programs()
        self._primary = standby_of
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
            if self._primary:
                command = [self._programs / "pg_basebackup", "-d", self._primary.database()]
                command += ["-D", "data", "--write-recovery-conf", "--no-sync", "-c", "fast"]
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

    @property
    def host(self):
        return f"{quote(str(self.folder), safe='')}:{_PORT}"

    def database(self, name="postgres", user=USER, password=PASSWORD):
        return f"postgresql://{user}:{password}@{self.host}/{name}"

    def catch_up(self):
        """Wait until this standby has all that its primary has committed."""
        ((goal,),) = self._primary.sql(None, "SELECT pg_current_wal_lsn()")
        deadline = time.monotonic() + 120
        while self.sql(None, "SELECT pg_last_wal_replay_lsn() < %s::pg_lsn", goal) == [(True,)]:
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def fall_behind(self):
        """From now on this standby hears nothing of its primary."""
        self.sql(None, "ALTER SYSTEM SET primary_conninfo = ''")
        self.sql(None, "SELECT pg_reload_conf()")
        deadline = time.monotonic() + 120
        while self._primary.sql(None, "SELECT 1 FROM pg_stat_replication"):
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def promote(self):
        assert self.sql(None, "SELECT pg_promote()") == [(True,)]

    @contextmanager
    def pooler(self, user=USER):
        """PgBouncer in transaction mode, with two sessions to lend. Gives its `host`."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        (folder / "users").write_text(f'"{user}" "{PASSWORD}"')
        (folder / "ini").write_text(
            f"[databases]\n* = host={self.folder} port={_PORT}\n[pgbouncer]\n"
            f"unix_socket_dir = {folder}\nlisten_port = {_PORT}\nauth_type = md5\n"
            "auth_file = users\npool_mode = transaction\ndefault_pool_size = 2\n"
        )
        if self._owner:
            shutil.chown(folder, **self._owner)
        with (folder / "log").open("w") as log:
            process = subprocess.Popen([PGBOUNCER, "ini"], cwd=folder, stderr=log, **self._owner)
        try:
            while "process up" not in (said := (folder / "log").read_text()):
                assert process.poll() is None, said
                time.sleep(0.02)
            yield f"{quote(str(folder), safe='')}:{_PORT}"
        finally:
            process.kill()
            process.wait()

    def url(self):
        """Where there is no store yet: a schema that nothing has used."""
        return f"{self.database()}?schema=store_{next(self._stores)}"

    def connect(self, url=None, *, plain=False):
        """With a store's URL, its tables need no schema in front. A pooler needs it `plain`."""
        import psycopg

        database, _, schema = (url or self.database()).partition("?schema=")
        options = None if plain else f"-c search_path={schema or 'ludolog'}"
        return psycopg.connect(database, autocommit=True, options=options)

    def sql(self, url, statement, *values):
        with self.connect(url) as db:
            cursor = db.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else None

    def run(self, program, *arguments, check=True, **options):
        """One of PostgreSQL's own clients, on this cluster."""
        command = [self._programs / program, "-d", self.database(), *arguments]
        return subprocess.run(command, check=check, capture_output=True, **options)
