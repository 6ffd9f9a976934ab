"""The processes of a site: `ludolog serve`, and nginx as docs/site.md sets it up."""

import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tests.server.sites import HOST, eventually

ROOT = Path(__file__).parents[3]
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


class Program:
    """It has one loopback port from `with` to its end, however often it is killed and started."""

    def __init__(self, folder):
        self.folder = folder
        self._process = None
        self._reserved = socket.socket()
        self._reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
        self._reserved.bind(("127.0.0.1", 0))
        self.port = self._reserved.getsockname()[1]
        self.log = folder / f"{self.port}.log"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self._reserved.close()

    def run(self, command, **variables):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("LUDOLOG_")}
        with self.log.open("a") as log:
            self._process = subprocess.Popen(
                list(map(str, command)),
                cwd=ROOT,
                env=inherited | variables,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        eventually(self._is_answering)

    def _is_answering(self):
        assert self._process.poll() is None, self.log.read_text()
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 1) as asking:
            asking.sendall(b"GET /health HTTP/1.0\r\n\r\n")
            return asking.recv(4) == b"HTTP"
        return False

    def kill(self):
        """With its workers, as if its machine had lost power."""
        if self._process is not None and self._process.returncode is None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()


class Server(Program):
    def start(self, url):
        command = [sys.executable, "-m", "ludolog", "serve", "--port", self.port]
        self.run([*command, "--rules", "tests.toys:Counting"], LUDOLOG_DB=url, LUDOLOG_TOKEN=HOST)


class Nginx(Program):
    def start(self, servers):
        """Gives the site's address, and a context that trusts its certificate."""
        folder, ports = self.folder, iter(server.port for server in servers)
        certificate = folder / "fullchain.pem"
        command = ["openssl", "req", "-x509", "-nodes", "-subj", "/CN=club", "-newkey", "ec"]
        command += ["-pkeyopt", "ec_paramgen_curve:P-256", "-addext", "subjectAltName=IP:127.0.0.1"]
        command += ["-keyout", folder / "privkey.pem", "-out", certificate]
        subprocess.run(command, check=True, capture_output=True)

        page = (ROOT / "docs" / "site.md").read_text("utf-8")
        site = re.search("```nginx.*?\n(.*?)```", page, re.DOTALL)[1]
        site = re.sub(r"server [^{ ;]+", lambda _: f"server 127.0.0.1:{next(ports)}", site)
        site = re.sub(r"listen [^ ;]+", f"listen 127.0.0.1:{self.port}", site)
        site = site.replace("/etc/ssl/ludolog", str(folder))
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        paths = "".join(f"{kind}_temp_path {folder / kind};\n" for kind in kinds)
        (folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {folder / 'pid'}; events {{}}\n"
            f"http {{ access_log off;\n{paths}{site}}}"
        )
        self.run([NGINX, "-c", folder / "nginx.conf", "-e", "stderr"])
        return f"https://127.0.0.1:{self.port}/club", ssl.create_default_context(cafile=certificate)
