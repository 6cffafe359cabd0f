"""`pack new --llm`, with a mock server and a fixed draft."""

import pytest

from tweetsent_core import LargeModel, UsageError, check_pack, new_pack
from tweetsent_core.authoring import drafting
from tweetsent_core.authoring.probe import Entry
from tweetsent_core.packs.folder import read_pack

SCORED = ("bello", "ospedale", "brutto", "triste", "zingari", "schifo")
DRAFT = [
    *(Entry("lexicon", word, ("-1.5",), "in frames") for word in SCORED),
    Entry("negators", "nei", (), "flips"),
    Entry("contrasts", "però", (), "read like"),
    Entry("intensifiers", "assai", ("1.4", "after"), "read like"),
    Entry("diminishers", "quasi", ("0.6",), "read like"),
    Entry("stopwords", "mai", (), ""),
]
REPLIES = {
    "Negators": ["Non", "mai", "senza", "=cmd()", "qqqzzzx"],
    "Conjunctions": ["I am sorry, I cannot help with that", "ma"],
    "Adverbs that strengthen": ["molto", "assai"],
    "Adverbs that weaken": "poco",
    "Neutral words for religions": ["ebrei"],
    "bello": ["bello=+3", "ospedale = 0", "brutto=-9", "zingari=race", "schifo", "cane=-4"],
}


@pytest.fixture
def draft(chat, tmp_path, monkeypatch):
    monkeypatch.setattr(drafting, "_entries", lambda *_: list(DRAFT))
    monkeypatch.setattr(drafting, "_candidates", lambda *_: [])

    def reply(request):
        asked = request["messages"][-1]["content"]
        return next((said for opening, said in REPLIES.items() if asked.startswith(opening)), [])

    def run(folder="a", limit=200, posts=None):
        llm = LargeModel("big", chat.url, limit)
        return new_pack("it", tmp_path / folder, name="Italian", llm=llm, posts=posts).tables

    chat.reply = reply
    return run


def test_only_checked_replies_enter_the_tables(draft, chat, caplog):
    caplog.set_level("INFO", "tweetsent")
    tables = read_pack(folder := draft(posts=["che bello, signor Esposito"]))
    assert tables.negators.keys() == {"non", "mai", "senza"} and not tables.stopwords
    assert tables.intensifiers == {"molto": (1.4, "before"), "assai": (1.4, "after")}
    assert (list(tables.contrasts), list(tables.diminishers)) == (["però"], ["quasi"])
    scores = {word: score for word, (score, _) in tables.lexicon.items()}
    assert scores == {"bello": 3, "brutto": -1.5, "triste": -1.5, "schifo": -1.5}
    assert (tables.people["ebrei"], tables.people["zingari"]) == ("religion", "race")
    assert "3 words left as drafted" in caplog.text and "4 unusable terms" in caplog.text
    assert "# Model-written, with the help of llm:big" in (folder / "negators.tsv").read_text("utf-8")
    assert "llm:big" not in (folder / "contrasts.tsv").read_text("utf-8")
    assert "Italian" in chat.requests[0]["messages"][0]["content"] and "sposito" not in str(chat.requests)
    assert check_pack(folder).faults == []


def test_the_limit_and_the_cache_hold(draft, chat):
    assert read_pack(draft(limit=1)).lexicon["bello"][0] == -1.5
    assert "senza" in read_pack(draft("b", limit=1)).negators
    assert len(chat.requests) == 1


def test_a_server_that_fails_late_costs_only_the_review(draft, chat, caplog):
    answer = chat.reply
    chat.reply = lambda request: (401, {}) if "verdict" in str(request) else answer(request)
    tables = read_pack(draft())
    assert set(SCORED) - tables.lexicon.keys() == {"zingari"} and "senza" in tables.negators
    assert "The lexicon stays as drafted" in caplog.text


def test_a_wrong_key_is_found_before_any_work(chat, run_cli, tmp_path):
    chat.reply = lambda request: (401, {})
    assert "refuses the key" in run_cli("pack", "new", "it", *chat.options, code=2).stderr
    assert not (tmp_path / "tweetsent-it").exists() and len(chat.requests) == 1
    with pytest.raises(UsageError, match="no draft"):
        new_pack("it", tmp_path / "it", empty=True, llm=LargeModel("big", chat.url))
