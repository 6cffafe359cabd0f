import json

import pytest

from tweetsent_core.errors import InputError
from tweetsent_core.io.options import MAX_COLUMNS, ReadOptions
from tweetsent_core.reading import read_all
from tweetsent_plugins.readers.json_files import MAX_JSON_DEPTH

ID, TIME, WHOLE, CUT = 1900000000000000001, "2024-06-03T07:50:00Z", "tea & cake <3", "RT @bo: tea…"
ESCAPED = "tea &amp; cake &lt;3"
V1 = {"id": ID, "id_str": str(ID), "created_at": TIME, "user": {"screen_name": "ana"}, "retweet_count": 2}
V2 = {
    "id": str(ID),
    "text": CUT,
    "created_at": TIME,
    "author_id": "5",
    "public_metrics": {"retweet_count": 2},
}
V2_REPOST = V2 | {"referenced_tweets": [{"type": "retweeted", "id": "9"}]}
INCLUDES = {"users": [{"id": "5", "username": "ana"}], "tweets": [{"id": "9", "text": ESCAPED}]}
TOOT = {"id": str(ID), "created_at": TIME, "account": {"acct": "ana"}, "reblogs_count": 2}
SKEET = {
    "uri": str(ID),
    "author": {"handle": "ana"},
    "record": {"text": WHOLE, "createdAt": TIME},
    "repostCount": 2,
}
EXPORTS = {
    "v1 extended": V1 | {"text": CUT, "extended_tweet": {"full_text": ESCAPED}},
    "v1 repost": V1 | {"text": CUT, "retweeted_status": {"extended_tweet": {"full_text": ESCAPED}}},
    "v1 quote": {"statuses": [V1 | {"full_text": ESCAPED, "quoted_status": {"full_text": "other"}}]},
    "v2 page": {"data": [V2_REPOST], "includes": INCLUDES, "meta": {"result_count": 1}},
    "v2 stream": {"data": V2_REPOST, "includes": INCLUDES, "matching_rules": []},
    "v2 long post": V2 | {"author": {"username": "ana"}, "note_tweet": {"text": ESCAPED}},
    "v2 flattened": V2 | {
        "author": {"username": "ana"}, "referenced_tweets": [{"type": "retweeted", "text": ESCAPED}],
    },
    "archive": [{"tweet": V1 | {"full_text": ESCAPED}}],
    "snscrape": {
        "id": ID, "date": TIME, "user": {"username": "ana"}, "retweetCount": 2,
        "rawContent": CUT, "content": CUT, "retweetedTweet": {"rawContent": ESCAPED},
    },
    "mastodon boost": [TOOT | {"content": "", "reblog": {"content": f"<p><span>{ESCAPED}</span></p>"}}],
    "bluesky feed": {"feed": [{"post": SKEET, "reply": {"parent": {"record": {"text": "other"}}}}]},
    "bluesky search": {"posts": [SKEET]},
}  # fmt: skip


@pytest.mark.parametrize("export", EXPORTS)
@pytest.mark.parametrize(
    ("name", "prefix", "indent"),
    [("a.jsonl", "", None), ("a.json", "", 1), ("a.js", "window.YTD.tweets.part0 = ", 2)],
)
def test_exports(read, export, name, prefix, indent):
    batch = read(name, prefix + json.dumps(EXPORTS[export], indent=indent))
    assert batch.texts == [WHOLE]
    roles = ("id", "author", "time", "reposts")
    assert [batch.column(role) for role in roles] == [[str(ID)], ["ana"], [TIME], ["2"]]


@pytest.mark.parametrize(
    ("part", "entry", "role", "value"),
    [
        ("like", {"like": {"tweetId": str(ID), "fullText": WHOLE}}, "id", str(ID)),
        ("note_tweet", {"noteTweet": {"createdAt": TIME, "core": {"text": WHOLE, "urls": []}}}, "time", TIME),
    ],
)
def test_the_archives_likes_and_long_posts(read, part, entry, role, value):
    batch = read("a.js", f"window.YTD.{part}.part0 = {json.dumps([entry], indent=2)}")
    assert (batch.texts, batch.column(role)) == ([WHOLE], [value])


def test_the_outer_text_is_kept_and_can_be_chosen(read):
    content = json.dumps(EXPORTS["v2 page"]) + '\n{"meta": {"result_count": 0}}'
    assert read("a.jsonl", content).table.select(["text", "scored_text"]).to_pylist() == [
        {"text": CUT, "scored_text": WHOLE}
    ]
    assert read("a.jsonl", content, text_column="text").texts == [CUT]


def test_mastodon_paragraphs_and_archive(read):
    note = {"actor": "ana", "object": {"content": '<p>a<br />b</p><p><a href="x">#<span>c</span></a></p>'}}
    outbox = {
        "id": "outbox.json",
        "orderedItems": [note, {"actor": "ana", "object": "https://example.org/1"}],
    }
    assert read("outbox.json", json.dumps(outbox)).texts == ["a\nb\n#c", ""]


@pytest.mark.parametrize(
    "content",
    [
        '["a", "b"]',
        '{"text": "a"}\n{"text": "b", "items": []}',
        '[{"text": "a"}]\n[{"text": "b"}]',
        '{"message": "ok", "data": [{"text": "a"}, {"text": "b"}]}',
        '{"hasil": [{"teks": "a"}, {"teks": "b"}]}',
        '{"id": {"0": 1, "1": 2}, "text": {"0": "a", "1": "b"}}',
        '{"id": [1, 2], "text": ["a", "b"]}',
    ],
)
def test_shapes(read, content):
    assert read("a.json", content).texts == ["a", "b"]


def test_values_stay_as_typed(read):
    content = f'{{"text": 404, "id": {ID}, "big": {10**30}, "p": 1.50, "tags": ["ñ"], "k": 1, "k": 2}}\n'
    batch = read("a.jsonl", content + '{"text": "cut \\ud83d"}')
    assert batch.texts == ["404", "cut \ufffd"]
    assert batch.table.to_pylist()[0] == {
        "text": "404", "id": ID, "big": str(10**30), "p": "1.50", "tags": '["ñ"]', "k": 1, "k_2": 2,
    }  # fmt: skip


@pytest.mark.parametrize("bad", ['{"text": "cut', "17", '{"text": ["a"]}', "[" * 50_000], ids=len)
def test_a_malformed_line(read, tmp_path, bad):
    content = f'{{"text": "a"}}\n\n{bad}\n{{"text": "b"}}\n'
    with pytest.raises(InputError, match=r"a\.jsonl, line 3"):
        read("a.jsonl", content)
    assert read("a.jsonl", content, rejects=tmp_path / "bad.jsonl").texts == ["a", "b"]
    assert json.loads((tmp_path / "bad.jsonl").read_text())["content"] == bad


def test_a_cut_off_document(read):
    with pytest.raises(InputError, match="line 3: the JSON is broken"):
        read("a.json", '[\n{"text": "a"},\n{"text": "b"}')


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_limits(read, name):
    def nested(depth):
        return f'{{"text": "a", "x": {"[" * (depth - 1)}{"]" * (depth - 1)}}}'

    assert read(name, nested(MAX_JSON_DEPTH)).texts == ["a"]
    with pytest.raises(InputError, match="more than 100 levels"):
        read(name, nested(MAX_JSON_DEPTH + 1))
    with pytest.raises(InputError, match="more than 5,000 columns"):
        read(name, json.dumps({"text": "a", "x": dict.fromkeys(range(MAX_COLUMNS))}))


def test_a_bare_nan_is_an_empty_post(tmp_path):
    (tmp_path / "posts.jsonl").write_text('{"text": NaN}\n{"text": "NaN"}\n', encoding="utf-8")
    assert list(read_all([tmp_path / "posts.jsonl"], ReadOptions()).texts) == ["", "NaN"]


@pytest.mark.parametrize(
    "content",
    [
        '{"items": [], "items": [{"text": "a"}], "items": [{"text": "", "text": "b"}]}',
        '{"items": [], "replies": [{"text": "a"}, {"text": "b"}]}',
        '{"0": {"text": "a"}, "1": {"text": "b"}}',
        '{"data": {"items": [{"text": "a"}]}, "error": 0}\n{"data": {"items": [{"text": "b"}]}, "error": 0}',
        '{"shop": {"edges": [{"node": {"body": "a"}}, {"node": {"body": "b"}}]}}',
        '{"data": {"id": "1", "text": "a", "tags": [{"description": "A tag about the sea"}]}} ["b"]',
    ],
)
def test_the_list_of_posts_is_found(read, content):
    assert read("a.json", content).texts == ["a", "b"]


def test_a_list_of_records_is_no_text(read):
    content = json.dumps([{"id": 1, "notes": [{"words": "a"}, {"words": "b"}]}])
    with pytest.raises(InputError, match=r"lists of records.*--text-column notes\.text"):
        read("a.json", content, text_column="notes")
    assert read("a.json", content, text_column="notes.words").texts == ["a", "b"]
