import dataclasses
import json
import re
import subprocess
import sys

import pytest

from tweetsent_core import Predictor, UsageError, normalize
from tweetsent_core.serve.api import MOST_POSTS
from tweetsent_core.serve.guard import MOST_BYTES, is_loopback
from tweetsent_core.serve.server import run_server

POST = {"text": "not bad at all"}
TOKEN = "a-token-for-this-test"


def plain(value):
    return json.loads(json.dumps(value, default=dataclasses.asdict))


def test_one_post_gets_the_command_lines_answer(server, run_cli):
    printed = run_cli("predict", "--model", server.folder, "--text", POST["text"]).stdout
    names, values = (line.split(",")[1:] for line in printed.splitlines())
    status, answer = server.send("/predict", POST)
    assert (status, list(answer), list(map(str, answer.values()))) == (200, names, values)


def test_many_posts_get_a_list_in_each_column(server, english):
    texts = [*english.texts[:20], "", None, "half an emoji \ud83d"]
    expected = Predictor("en", "rules").predict(texts).columns()
    assert server.send("/predict", {"texts": texts, "lang": "en", "model": "rules"}) == (200, plain(expected))
    assert server.send("/predict", {"texts": []})[1]["prediction"] == []


@pytest.mark.parametrize("text", ["sooo NOT good 😭", "", "\ud83d"])
def test_explain_and_normalize_answer_as_python_does(server, text):
    explained = server.send("/explain", {"text": text, "lang": "en", "model": "rules"})
    assert explained == (200, plain(Predictor("en", "rules").explain(text)))
    normalized = server.send("/normalize", {"text": text, "lang": "en"})
    assert normalized == (200, {"normalized": normalize([text], "en")[0]})


@pytest.mark.parametrize("toward", [{"target": "Zuvira=ZVA"}, {"targets": ["Kolt", None]}])
def test_a_target_is_answered_as_python_does(server, toward):
    texts, asked = ["ZVA is lovely but Kolt is awful", "so good"], {"lang": "en", "model": "rules"}
    predictor = Predictor("en", "rules")
    expected = plain(predictor.predict(texts, *toward.values()).columns())
    assert expected["names_target"] == [True, False]
    assert server.send("/predict", asked | toward | {"texts": texts}) == (200, expected)
    explained = server.send("/explain", asked | {"text": texts[0], "target": "Kolt"})
    assert explained == (200, plain(predictor.explain(texts[0], "Kolt")))


def test_health_lists_the_models_and_openapi_the_routes(server):
    models = server.send("/health")[1]["models"]
    assert models[:2] == ["folder", "shipped"]
    assert {"rules", "optah2012", "accurate"} <= set(models)
    assert not {"base", "default", "linear"} & set(models)
    assert set(server.send("/openapi.json")[1]["paths"]) == {"/predict", "/explain", "/normalize", "/health"}


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        (b'{"text": ', 400, "not JSON"),
        (b'{"text": "\xff"}', 400, "parsing the body"),
        pytest.param(b"[" * 100_000, 400, "parsing the body", id="deep"),
        (b"[]", 422, "The body"),
        (b"", 422, "The body"),
        ({}, 422, "either 'text'"),
        ({"text": 5}, 422, "text: .*string"),
        ({"text": "a", "\ud83d": 1}, 422, "."),
        (POST | {"file": "pool.csv"}, 422, "file: "),
        (POST | {"model": "out/model.tweetsent"}, 422, "no model named"),
        (POST | {"model": "shipped", "lang": "./out"}, 422, "no language named"),
        (POST | {"target": "a", "targets": ["a"]}, 422, "not both"),
        (POST | {"targets": []}, 422, "1 posts but 0 targets"),
        (POST | {"lang": "es"}, 422, "The model is for 'en'"),
        ({"text": "a" * 200_001}, 413, "200,000 characters"),
        ({"texts": ["a"] * (MOST_POSTS + 1)}, 413, "at most 20,000 posts"),
        ({"texts": ["a"] * 501, "model": "accurate", "lang": "en"}, 413, "at most 500"),
        ({"texts": ["a" * 200_000] * 6, "model": "accurate", "lang": "en"}, 413, "1,000,000 characters"),
        pytest.param(b" " * (MOST_BYTES + 1), 413, "bytes", id="large"),
        pytest.param(iter([b" " * MOST_BYTES, b" "]), 413, "bytes", id="large in chunks"),
    ],
)
def test_a_bad_request_gets_its_reason(server, body, status, reason):
    found, answer = server.send("/predict", body)
    assert found == status
    assert re.search(reason, answer["error"])


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example"},
        {"host": "localhost.other.example:80"},
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec_fetch_site": "cross-site"},
    ],
)
def test_another_site_can_neither_read_nor_change(server, headers):
    assert server.send("/page/setup", **headers)[0] == 403
    assert server.send("/page/words", {"term": "refused", "score": 1}, **headers)[0] == 403
    words = server.folder / "own-words.csv"
    assert not words.exists() or "refused" not in words.read_text()


def test_only_loopback_goes_without_a_token(monkeypatch):
    monkeypatch.delattr("tweetsent_core.serve.server._listening")
    assert all(map(is_loopback, ["localhost", "127.0.0.1", "::1", "[::1]"]))
    for host, token in [("0.0.0.0", None), ("", None), ("other.example", ""), ("127.0.0.1", "short")]:
        with pytest.raises(UsageError, match="TWEETSENT_TOKEN"):
            run_server(host=host, token=token)


def test_a_token_guards_all_but_the_empty_page(start_server, tmp_path):
    locked = start_server(tmp_path / "none", "--lang", "xx", TWEETSENT_TOKEN=TOKEN)
    assert [locked.send(path)[0] for path in ("/", "/health", "/page/setup")] == [200, 401, 401]
    assert locked.send("/predict", POST, authorization="Bearer wröng")[0] == 401
    assert locked.send("/predict", POST, authorization=f"Bearer {TOKEN}", host="its.own.name")[0] == 200
    assert locked.send("/page/next", {}, authorization=f"Bearer {TOKEN}")[0] == 404
    locked.process.terminate()
    assert locked.process.wait(60) == 130


def test_other_commands_never_load_the_server():
    code = "import sys; from tweetsent_core.cli.main import application as a; a([]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"fastapi", "uvicorn", "starlette"} & set(loaded.split())


def test_a_request_of_several_steps_is_answered_as_one(server, english):
    texts = [f"{text}{' ' * 20_000}" for text in english.texts[:60]]
    targets = ["Zuvira", None, "Kolt"] * 20
    expected = plain(Predictor("en", "rules").predict(texts, targets).columns())
    asked = {"texts": texts, "lang": "en"}
    assert server.send("/predict", asked | {"targets": targets, "model": "rules"}) == (200, expected)
    assert server.send("/normalize", asked) == (200, {"normalized": normalize(texts, "en")})


def test_a_damaged_text_and_a_tweets_object_are_read_as_in_a_file(server):
    clean = "so bad 😡"
    tweet = {"id_str": "1", "text": "great…", "extended_tweet": {"full_text": "so bad <U+1F621>"}}
    for path in ("/predict", "/explain", "/normalize"):
        answers = [server.send(path, {"text": post}) for post in (clean, repr(clean.encode()), tweet)]
        assert answers == [(200, answers[0][1])] * 3
    assert server.send("/predict", {"texts": [tweet, None]})[1]["prediction"][1] == ""
    assert server.send("/predict", {"text": {"id": 1}})[0] == 422
