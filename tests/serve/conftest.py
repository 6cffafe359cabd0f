import csv
import http.client
import json
import os
import shutil
import subprocess
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tweetsent_core import bootstrap_files

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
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
    """It serves a folder in which every post holds markup."""
    home = tmp_path_factory.mktemp("serve")
    with (home / "pool.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["text"], *([f"{text} {MARKUP}"] for text in english.texts[:120])])
    bootstrap_files([home / "pool.csv"], home / "out", "en", "lexicon-em", jobs=1)
    return start_server(home / "out", "out")


@pytest.fixture(scope="module")
def browser():
    """For it, every name under .test is this machine, as after DNS rebinding."""
    if not CHROMIUM:
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        names = ["--host-resolver-rules=MAP *.test 127.0.0.1", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=names)


@pytest.fixture
def context(browser):
    with browser.new_context() as context:
        context.set_default_timeout(120_000)
        yield context


@pytest.fixture
def open_page(context, server):
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda message: "Security" in message.text and faults.append(message.text))
    context.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))

    def open_view(view):
        page = context.new_page()
        page.goto(f"{server.url}#{view}")
        expect(page.locator(f"#{view}-view")).to_be_visible()
        return page

    yield open_view
    assert not any(page.evaluate("window.ran") for page in context.pages)
    assert not faults
