import csv
import json
import subprocess
import sys
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from tweetsent_core import bootstrap, load_recipe, train
from tweetsent_core.packs.folder import RESOURCES

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def cache_apart(tmp_path_factory):
    """Tests leave the user's own cache alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TWEETSENT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


class Sample:
    """The bundled invented posts of one language."""

    def __init__(self, lang):
        self.path = RESOURCES / "samples" / f"{lang}.csv"
        with self.path.open(newline="", encoding="utf-8") as file:
            self.rows = list(csv.DictReader(file))
        self.texts = [row["text"] for row in self.rows]
        self.labels = [row["intended"] for row in self.rows]
        self.training_texts = [text for row, text in enumerate(self.texts) if row % 4]

    def held_out_accuracy(self, model):
        """On the quarter of the posts that `training_texts` leaves out."""
        said = model.predict(self.texts[::4]).labels
        return sum(a == b for a, b in zip(said, self.labels[::4], strict=True)) / len(said)


@pytest.fixture(scope="session")
def sample_of():
    return cache(Sample)


@pytest.fixture(scope="session")
def english(sample_of):
    return sample_of("en")


@pytest.fixture(scope="session")
def analyzer_of():
    return cache(lambda lang, recipe="rules": load_recipe(recipe, lang).analyzer)


@pytest.fixture(scope="session")
def linear_model(english):
    return train(english.texts, english.labels, "en")


@pytest.fixture(scope="session")
def bootstrapped(english):
    return bootstrap(english.texts, "en", "lexicon-em")


@pytest.fixture(scope="session")
def tweetsent_command():
    return [sys.executable, "-c", "from tweetsent_core.cli.main import main; main()"]


@pytest.fixture
def chat(tmp_path, monkeypatch):
    """A chat server on this machine, with an empty cache of replies.

    Set `chat.reply` to a function from a request's JSON to a label, a list of labels, or (status, body).
    `chat.requests` has each request's JSON and headers, and `chat.posts` each post that was sent.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            chat.requests.append(request | {"headers": self.headers, "path": self.path})
            chat.posts.append(request["messages"][-1]["content"])
            if not isinstance(reply := chat.reply(request), tuple):
                content = json.dumps({"labels" if isinstance(reply, list) else "label": reply})
                choice = {"finish_reason": "stop", "message": {"content": content}}
                reply = 200, {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 5}}
            body = (reply[1] if isinstance(reply[1], str) else json.dumps(reply[1])).encode()
            self.send_response(reply[0])
            for header in {"Content-Length": len(body), "Retry-After-Ms": 1, **chat.headers}.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("TWEETSENT_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("TWEETSENT_LLM_KEY", raising=False)
    monkeypatch.setattr(ThreadingHTTPServer, "request_queue_size", 64)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}/v1"
        chat = SimpleNamespace(url=url, requests=[], posts=[], headers={}, reply=lambda request: "positive")
        chat.options = "--llm", "big", "--llm-url", url
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield chat
        server.shutdown()


@pytest.fixture
def run_cli(tweetsent_command, tmp_path):
    """Runs the command in a temporary folder, and checks its exit code and that it shows no traceback."""

    def run(*arguments, code=0, **options):
        command = [*tweetsent_command, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=tmp_path, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == code, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def read_rows():
    def read(path):
        with path.open(newline="", encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    return read


@pytest.fixture(scope="session")
def large_pool(english, tmp_path_factory):
    """A file of five shards of distinct posts, each spliced from two of the sample's."""
    path = tmp_path_factory.mktemp("pool") / "pool.csv"
    halves = [text.split() for text in english.texts[:300]]
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["text"], *([" ".join(a[:4] + b[-4:])] for a in halves for b in halves)])
    return path
