"""Real servers, workers and Redis, as child processes on loopback."""

import re
import signal
import socket
import subprocess
import time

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

    def __init__(self, command, log, ready, **settings):
        self.command, self.log, self.ready, self.settings = [str(word) for word in command], log, ready, settings

    def start(self):
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, env=environment(**self.settings))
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


def worker(server, name="worker"):
    return Process([*FOURMC, "worker"], server.log.with_name(f"{name}.log"), "Worker ready", **server.settings)


class Redis(Process):
    def __init__(self, folder):
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", folder]
        super().__init__(command, folder / "redis.log", "Ready to accept")
