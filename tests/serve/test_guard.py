"""The page behind a proxy that rewrites Host, other sites beside it, and clients that give up."""

import http.client
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import uvicorn
from fastapi import FastAPI
from playwright.sync_api import expect

from tweetsent_core import Predictor
from tweetsent_core.serve import api
from tweetsent_core.serve.api import Models
from tweetsent_core.serve.guard import Guard

TOKEN = "a-token-for-this-test"
ADD_WORD = """([url, options]) => fetch(`${url}page/words`, {
  method: "POST", body: '{"term": "refused", "score": 1}', ...options
}).catch(() => {}).then(() => {})"""


@pytest.fixture(scope="module")
def servers(start_server, tmp_path_factory):
    return {
        token: start_server(tmp_path_factory.mktemp("guard") / "none", "--lang", "xx", TWEETSENT_TOKEN=token)
        for token in ("", TOKEN)
    }


@pytest.fixture
def proxy_for():
    """It serves the page under /tool/, and an empty one of another site at any other path."""
    started = []

    def start(server, **added):
        statuses = []

        class Forward(BaseHTTPRequestHandler):
            def forward(self):
                status, headers, body = 200, [("content-type", "text/html")], b""
                if self.path.startswith("/tool/"):
                    sent = {name: value for name, value in self.headers.items() if name.lower() != "host"}
                    content = self.rfile.read(int(self.headers.get("content-length", 0)))
                    upstream = http.client.HTTPConnection("127.0.0.1", server.port)
                    upstream.request(self.command, self.path.removeprefix("/tool"), content, sent | added)
                    reply = upstream.getresponse()
                    status, headers, body = reply.status, reply.getheaders(), reply.read()
                    upstream.close()
                    statuses.append(status)
                self.send_response_only(status)
                for header in headers:
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body)

            do_GET = do_POST = do_OPTIONS = forward

        started.append(proxy := ThreadingHTTPServer(("127.0.0.1", 0), Forward))
        threading.Thread(target=proxy.serve_forever, args=[0.05], daemon=True).start()
        return proxy.server_port, statuses

    yield start
    for proxy in started:
        proxy.shutdown()
        proxy.server_close()


# A browser treats localhost as it does HTTPS, and labels.test as any name over plain HTTP.
@pytest.mark.parametrize(("name", "token"), [("localhost", ""), ("localhost", TOKEN), ("labels.test", TOKEN)])
def test_the_page_works_behind_a_proxy(context, servers, proxy_for, name, token):
    # A proxy with a password of its own passes that on.
    port, _ = proxy_for(servers[token], Authorization="Basic dXNlcjpwYXNz")
    page = context.new_page()
    page.goto(f"http://{name}:{port}/tool/")
    if token:
        page.get_by_label("This server's token").fill(token)
        page.keyboard.press("Enter")
    page.locator("#text").fill("😍")
    expect(page.locator("#verdict strong")).to_have_text("positive")


def test_a_plain_proxy_with_no_token_is_told_what_it_needs(context, servers, proxy_for):
    page = context.new_page()
    page.goto(f"http://labels.test:{proxy_for(servers[''])[0]}/tool/")
    expect(page.get_by_role("alert")).to_contain_text("use HTTPS or a token")


@pytest.mark.parametrize("token", ["", TOKEN])
def test_no_other_site_gets_through_a_proxy_even_one_that_adds_the_token(context, servers, proxy_for, token):
    server, page = servers[token], context.new_page()
    port, statuses = proxy_for(server, Authorization=f"Bearer {token}")
    guessing = {"headers": {"x-tweetsent-token": "a-guess-at-the-token"}}
    # The last is DNS rebinding: the other site's own name leads to the proxy.
    for site, aim in [
        ("127.0.0.1", "localhost"),
        ("other.test", "labels.test"),
        ("other.test", "other.test"),
    ]:
        page.goto(f"http://{site}:{port}/")
        for options in ({"mode": "no-cors"}, guessing):
            page.evaluate(ADD_WORD, [f"http://{aim}:{port}/tool/", options])
    assert len(statuses) == 6
    assert set(statuses) <= {401, 403}
    assert not (server.folder.parent / "own-words.csv").exists()


def test_a_rebound_name_gets_nothing_from_the_server_itself(context, servers):
    assert context.new_page().goto(f"http://other.test:{servers[''].port}/").status == 403


def test_an_abandoned_request_stops_at_its_next_step_and_one_that_waits_never_starts(monkeypatch, tmp_path):
    read, has_begun, may_go_on, predict = [], threading.Event(), threading.Event(), Predictor.predict

    def slowly(self, texts, targets):
        read.extend(texts)
        has_begun.set()
        may_go_on.wait()
        return predict(self, texts, targets)

    def ask(path, body=None):
        client = http.client.HTTPConnection(*listener.getsockname(), timeout=120)
        client.request("POST" if body else "GET", path, body and json.dumps(body))
        return client

    monkeypatch.setattr(Predictor, "predict", slowly)
    monkeypatch.setattr(api, "CHARS_PER_STEP", 1)
    app = FastAPI()
    app.include_router(api.api_routes(Models(None, "xx", (), (), tmp_path / "words.csv")))
    server = uvicorn.Server(uvicorn.Config(Guard(app, None, frozenset()), lifespan="off", log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        try:
            clients = [ask("/predict", {"texts": ["begun", "left"]})]
            assert has_begun.wait(120)
            clients += [ask("/predict", {"text": "waiting"}) for _ in range(3)]
            for client in clients:
                # The server takes events in order, so an answer means that it has seen what came before.
                ask("/health").getresponse().read()
                client.close()
            for _ in range(2):
                ask("/health").getresponse().read()
            may_go_on.set()
            assert ask("/predict", {"texts": ["a", "b"]}).getresponse().status == 200
        finally:
            may_go_on.set()
            server.should_exit = True
            thread.join()
    assert read == ["begun", "a", "b"]
