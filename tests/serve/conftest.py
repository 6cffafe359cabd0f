import csv
import http.client
import json
import os
import subprocess
from urllib.parse import urlsplit

import pytest

from tweetsent_core import bootstrap_files

MARKUP = "</p><img src=x onerror=window.ran=1><script>window.ran=1</script>"


class Server:
    """The real command, on a free port of the loopback address."""

    def __init__(self, command, folder, *arguments, **variables):
        self.folder, self._variables = folder, variables
        self._command = [*command, "serve", *map(str, arguments)]
        self.start(0)

    def start(self, port):
        self.process = subprocess.Popen(
            [*self._command, "--port", str(port)],
            cwd=self.folder.parent,
            env=os.environ | self._variables,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.url = self.process.stdout.readline().strip()
        assert self.url.startswith("http://127.0.0.1:")
        self.port = urlsplit(self.url).port

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def send(self, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        content = json.dumps(body) if isinstance(body, dict) else body
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("GET" if body is None else "POST", path, content, named)
        response = connection.getresponse()
        answer = response.read()
        connection.close()
        return response.status, json.loads(answer) if "json" in response.getheader("content-type") else answer


@pytest.fixture(scope="session")
def start_server(tweetsent_command):
    started = []

    def start(*arguments, **variables):
        started.append(Server(tweetsent_command, *arguments, **variables))
        return started[-1]

    yield start
    for server in started:
        server.kill()


@pytest.fixture(scope="session")
def server(start_server, english, tmp_path_factory):
    """It serves a folder in which every post holds markup, and a pack, `zz`, that a test may edit."""
    home = tmp_path_factory.mktemp("serve")
    with (home / "pool.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["text"], *([f"{text} {MARKUP}"] for text in english.texts[:120])])
    bootstrap_files([home / "pool.csv"], home / "out", "en", "lexicon-em", jobs=1)
    (home / "zz").mkdir()
    (home / "zz/pack.yaml").write_text("name: Test\n")
    (home / "zz/lexicon.tsv").write_text("blorp\t2\n")
    return start_server(home / "out", "out", TWEETSENT_PACKS=str(home / "zz"))
