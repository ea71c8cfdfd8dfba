"""A real server on a free loopback port, and a client for it."""

import http.client
import json
import re
import signal
import subprocess
import sys
from typing import NamedTuple

JSON = {"Content-Type": "application/json"}


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        assert self.status == 200, self.text
        return json.loads(self.text)

    @property
    def error(self):
        ((key, message),) = json.loads(self.text).items()
        assert key == "error"
        return self.status, message


def against_the_rule_player(game):
    """Give the file of a beginner's game of Piquet an opponent who does not search."""
    text = game.read_text("utf-8")
    assert '["beginner"]' in text
    game.write_text(text.replace('["beginner"]', '["rules"]'), "utf-8")


class Server:
    def __init__(self, games, *flags, port=0, program=("-m", "cardsolve"), **options):
        self.games = games
        command = "serve", "--no-browser", "--port", str(port), "--games", str(games)
        command += "--no-warm-up", *flags  # A later --warm-up overrides it.
        self.process = subprocess.Popen(
            [sys.executable, *program, *command], stdout=subprocess.PIPE, text=True, **options
        )
        self.url, port = re.search(r"(http://\S+:(\d+))/", self.process.stdout.readline()).groups()
        self.port = int(port)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        self.process.communicate(timeout=30)

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=600)

    def send(self, method, path, body=None, headers=JSON):
        connection = self.connect()
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read().decode())
        finally:
            connection.close()

    def get(self, path, **headers):
        return self.send("GET", path, headers=headers)

    def post(self, path, body=(), **fields):
        return self.send("POST", path, json.dumps(dict(body) | fields))
