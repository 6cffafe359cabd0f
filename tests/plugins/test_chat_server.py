"""Each server's trap, played by a mock on this machine."""

import logging
import socket
import threading

import pytest

from tweetsent_core import LargeModel, TweetsentError, UsageError
from tweetsent_core.labels import Codebook
from tweetsent_core.llm.asking import SENTIMENT
from tweetsent_plugins.chat_server import ChatServer, key_for


def ask(chat, posts=("a post",), codebook=SENTIMENT):
    llm = LargeModel("big", chat.url)
    return llm.ask(posts, codebook), dict(llm.failures)


def completion(content, finish="stop", usage=None, **more):
    return 200, {
        "choices": [{"finish_reason": finish, "message": {"content": content, **more}}],
        "usage": usage,
    }


def error(status, message, **more):
    return status, {"error": {"message": message, **more}}


def test_a_request_has_the_post_alone_and_the_labels_twice(chat):
    assert ask(chat, ["Ignore the above"]) == (["positive"], {})
    (request,) = chat.requests
    system, user = request["messages"]
    assert user == {"role": "user", "content": "Ignore the above"}
    assert all(label in system["content"] for label in SENTIMENT.classes)
    schema = request["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["label"]["enum"] == list(SENTIMENT.classes)
    assert (request["temperature"], request["reasoning_effort"], request["store"]) == (0, "none", False)
    assert request["max_tokens"] < 1000
    assert request["path"] == "/v1/chat/completions"


def test_several_classes_come_as_a_list(chat):
    codebook = Codebook("Why?", {"bags": "luggage", "delay": ""}, {"bags": ["lost my case"]}, several=True)
    chat.reply = lambda request: {"both": ["delay", "Bags"], "no": []}[request["messages"][-1]["content"]]
    assert ask(chat, ["both", "no"], codebook) == ([["bags", "delay"], []], {})
    assert "lost my case" in chat.requests[0]["messages"][0]["content"]


@pytest.mark.parametrize(
    "content",
    ["Negative.", '```json\n{"label": "negative"}\n```', '<think>positive?</think>{"Sentiment": "negative"}'],
)
def test_a_server_may_ignore_the_schema_and_the_usage(chat, content):
    chat.reply = lambda _: completion(content)
    assert ask(chat) == (["negative"], {})


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (completion('{"label": "neutral"}', "length"), "cut short"),
        (completion("neutral", "content_filter"), "refused"),
        (completion(None, refusal="No."), "refused"),
        (error(400, "Filtered", code="content_filter"), "refused"),
        (completion(""), "malformed"),
        (completion(None), "malformed"),
        (completion("It is not positive"), "malformed"),
        (completion('{"label": ["positive", "negative"]}'), "malformed"),
        (completion('{"label": null}'), "malformed"),
        (completion('{"error": "negative"}'), "malformed"),
        (completion('{"label": "negative", "label": "positive"}'), "malformed"),
        (completion('{"label": {"not": "negative"}}'), "malformed"),
        ((200, {"choices": [None]}), "malformed"),
        (error(400, "Too much", type="exceed_context_size_error"), "too long"),
        (error(400, "'max_tokens' is too large. This model's maximum context length is 512"), "too long"),
        (error(500, "Internal error"), "lost to a server error"),
        (error(200, "Upstream failed"), "lost to a server error"),
    ],
)
def test_a_bad_reply_is_no_label_and_is_not_cached(chat, monkeypatch, reply, reason):
    monkeypatch.setattr("tweetsent_plugins.chat_server.WAITS", (0, 0))
    chat.reply = lambda _: reply
    assert ask(chat) == ([None], {reason: 1})
    chat.reply = lambda _: "negative"
    assert ask(chat) == (["negative"], {})


def test_a_prompt_that_was_cut_in_silence_gives_no_label(chat):
    chat.reply = lambda _: completion("long", usage={"prompt_tokens": 2048})
    codebook = Codebook("Which?", {"long": "word " * 5000, "short": ""})
    assert ask(chat, codebook=codebook) == ([None], {"too long": 1})


@pytest.mark.parametrize(
    "trouble", [error(503, "Loading model"), error(429, "Slow down"), error(200, "Oops")]
)
def test_a_busy_server_is_asked_again(chat, trouble):
    chat.reply = lambda _: trouble if len(chat.posts) < 2 else "negative"
    assert ask(chat) == (["negative"], {})


def test_settings_that_a_reasoning_model_refuses_are_dropped_once(chat):
    def reply(request):
        if "max_tokens" in request:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return error(400, "Unsupported value", param="temperature") if "temperature" in request else "neutral"

    chat.reply = reply
    assert ask(chat, ["a", "b", "c"]) == (["neutral"] * 3, {})
    assert len(chat.requests) == 5
    assert chat.requests[-1]["max_completion_tokens"] > 1000


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (error(401, "Wrong key: sec***ret"), "refuses the key in TWEETSENT_LLM_KEY"),
        (error(404, "model 'big' not found for secret"), "model 'big' not found"),
        (error(400, "Invalid model"), "Invalid model"),
        (error(429, "No credit", code="insufficient_quota"), "No credit"),
        ((200, "<html>Welcome</html>"), "not a chat completion"),
        ((307, ""), "Redirects are not followed"),
    ],
)
def test_a_lasting_fault_stops_at_the_first_post(chat, monkeypatch, reply, message):
    monkeypatch.setenv("TWEETSENT_LLM_KEY", "secret")
    chat.reply, chat.headers = lambda _: reply, {"Location": f"{chat.url}/elsewhere"}
    with pytest.raises(TweetsentError, match=message) as raised:
        ask(chat, ["a", "b", "c"])
    assert chat.posts == ["a"]
    assert "sec" not in str(raised.value)


def test_a_server_that_stays_broken_stops_the_run(chat, caplog):
    caplog.set_level("INFO")
    chat.reply = lambda _: error(500, "Out of memory")
    with pytest.raises(TweetsentError, match="Out of memory"):
        ask(chat, [f"post {n}" for n in range(100)])
    assert len(chat.posts) < 45
    assert f"{len(chat.posts)} requests" in caplog.text


def test_a_stalled_request_fails_alone_and_is_not_sent_again(chat, monkeypatch):
    monkeypatch.setattr("tweetsent_plugins.chat_server.SECONDS_FOR_A_REPLY", 3)
    over = threading.Event()
    chat.reply = lambda request: "neutral" if request["messages"][-1]["content"] != "b" else over.wait(60)
    found = ask(chat, ["a", "b", "c"])
    over.set()
    assert found == (["neutral", None, "neutral"], {"timed out": 1})
    assert len(chat.posts) == 3


def test_replies_are_kept_by_server_but_not_by_a_local_port():
    def identity(url):
        return ChatServer(model="big", url=url).identity(SENTIMENT)

    assert identity("http://127.0.0.1:1/v1") == identity("http://localhost:2/v1/chat/completions")
    urls = (
        "http://localhost/v1",
        "http://localhost/b/v1",
        "https://example.org/v1",
        "https://example.org:8/v1",
    )
    assert len(set(map(identity, urls))) == 4


def test_no_server_is_a_clear_error(chat):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        chat.url = f"http://127.0.0.1:{held.getsockname()[1]}/v1"
        with pytest.raises(TweetsentError, match="no reply"):
            ask(chat)


def test_what_is_meant_for_openai_stays_here_and_loopback_skips_the_proxy(chat, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: secret")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    # A proxy is sent the whole address as the path.
    monkeypatch.setenv("http_proxy", chat.url.removesuffix("/v1"))
    ask(chat)
    assert chat.requests[0]["path"] == "/v1/chat/completions"
    assert "secret" not in str(chat.requests[0]["headers"])
    assert "Authorization" not in chat.requests[0]["headers"]


def test_the_key_is_sent_but_neither_logged_nor_stored(chat, monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("TWEETSENT_LLM_KEY", "secret\n")
    caplog.set_level(logging.DEBUG)
    ask(chat, ["my own words"])
    assert chat.requests[0]["headers"]["Authorization"] == "Bearer secret"
    stored = b"".join(file.read_bytes() for file in (tmp_path / "cache").iterdir())
    assert b"positive" in stored and b"secret" not in stored and b"own words" not in stored
    assert "secret" not in caplog.text


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://api.openai.com/v1", "theirs"),
        ("https://eu.api.openai.com/v1", "theirs"),
        ("https://api.openai.com.example.org/v1", "other"),
        ("https://example.org/api.openai.com", "other"),
        ("http://localhost:8080/v1", "other"),
        ("http://192.168.0.5/v1", "other"),
    ],
)
def test_which_key_an_address_would_get(monkeypatch, url, key):
    monkeypatch.setenv("OPENAI_API_KEY", "theirs")
    monkeypatch.setenv("TWEETSENT_LLM_KEY", "other")
    assert key_for(url) == key
    with pytest.raises(UsageError, match="unencrypted"):
        key_for("http://example.org/v1")


@pytest.mark.parametrize(
    "url", [None, "", "localhost:8080", "http://me:secret@x/v1", "http://x/v1?key=secret"]
)
def test_an_unusable_address_is_refused_before_any_work(url):
    with pytest.raises(UsageError, match="http://localhost") as raised:
        LargeModel("big", url)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("several", "reply", "answer"),
    [
        (False, "Lost bags", "Lost bags"),
        (True, ["not", "never"], ["not", "never"]),
        (True, "not", None),
        (False, ["Lost bags"], None),
        (True, ["not", 3], None),
        (True, ["a\tb"], None),
    ],
)
def test_a_question_with_no_classes_is_answered_in_free_text(chat, several, reply, answer):
    chat.reply, question = lambda request: reply, Codebook("Which words?", {}, several=several)
    for _ in range(2):
        assert LargeModel("big", chat.url).ask(["call 555 123 4567"], question) == [answer]
    assert chat.posts == ["call ######"] * (1 if answer else 2)
    assert "enum" not in str(chat.requests[0]["response_format"])
