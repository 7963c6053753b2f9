"""Real servers, workers, Redis and PostgreSQL, as child processes on loopback."""

import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import psutil
import psycopg
import requests

from tests.support import FOURMC, environment, program

BROWSER = {"Accept": "text/html"}


def eventually(check, seconds=120):
    """The first true value of `check()`. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Process:
    """Running, and ready, from `start` or `with` on."""

    user = None

    def __init__(self, command, log, ready, **settings):
        self.command, self.log, self.ready, self.settings = [str(word) for word in command], log, ready, settings

    def start(self):
        with self.log.open("wb") as log:
            variables = environment(**self.settings)
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, env=variables, user=self.user)
        try:
            eventually(lambda: re.search(self.ready, self.output) or self.process.poll() is not None)
            assert self.process.poll() is None, self.output
        except BaseException:
            self.stop()
            raise
        return self

    def stop(self, how=signal.SIGKILL):
        self.process.send_signal(how)
        return self.process.wait(60)

    @property
    def running(self):
        return hasattr(self, "process") and self.process.poll() is None

    @property
    def output(self):
        return self.log.read_text()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


class Server(Process):
    def __init__(self, folder, **settings):
        self.port, self.data = free_port(), folder / "data"
        self.url = f"http://127.0.0.1:{self.port}"
        command = [*FOURMC, "serve", "--port", self.port]
        super().__init__(command, folder / "server.log", "is running at", FOURMC_DATA_DIR=self.data, **settings)

    def post(self, files=None, headers=None, follow=True, **fields):
        url = f"{self.url}/predict"
        return requests.post(url, fields, files=files, headers=headers, allow_redirects=follow, timeout=120)

    def submit(self, **fields):
        """The URL of the new job's page."""
        response = self.post(follow=False, **fields)
        assert response.status_code == 303, response.text
        return self.url + response.headers["Location"]


def worker(server, name="worker", threads=2):
    command = [*FOURMC, "worker", "--threads", threads]
    return Process(command, server.log.with_name(f"{name}.log"), "Worker ready", **server.settings)


class Redis(Process):
    def __init__(self, folder):
        port = self.port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", folder]
        super().__init__(command, folder / "redis.log", "Ready to accept")


def postgres_program(name):
    """Debian keeps these off the PATH."""
    return max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None) or program(name)


def _has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Postgres(Process):
    """A new cluster, which is removed at the end of `with`."""

    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root

    def __init__(self, folder, role="fourmc", password="only-for-tests", database="fourmc", flush=False):
        initdb, postgres = postgres_program("initdb"), postgres_program("postgres")
        self.port, self.home = free_port(), Path(tempfile.mkdtemp(prefix="fourmc-postgres-"))
        self.url = f"postgresql://{role}:{quote(password, safe='')}@127.0.0.1:{self.port}/{database}"
        if self.user:
            shutil.chown(self.home, self.user)
        (self.home / "password").write_text(password)
        (self.home / "password").chmod(0o644)
        run = {"user": self.user, "cwd": self.home, "check": True, "capture_output": True}
        subprocess.run([initdb, "data", "-U", role, "--pwfile=password", "-A", "scram-sha-256", "--no-sync"], **run)
        creation = f"CREATE DATABASE {database}".encode()
        subprocess.run([postgres, "--single", "-F", "-D", "data", "postgres"], input=creation, **run)
        command = [postgres, "-D", self.home / "data", "-h", "127.0.0.1", "-p", self.port, "-k", ""]
        command += [] if flush else ["-F"]  # only a power cut would show the difference
        super().__init__(command, folder / "postgres.log", "ready to accept connections", LC_ALL="C")

    def stop(self, how=signal.SIGQUIT):
        children = psutil.Process(self.process.pid).children() if self.running and how == signal.SIGKILL else []
        code = super().stop(how)
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        eventually(lambda: all(map(_has_ended, children)))
        return code

    def sql(self, statement):
        with psycopg.connect(self.url) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.home, ignore_errors=True)
