import random

import numpy as np
import pytest

from tweetsent_core import (
    InputError,
    OutputError,
    ReadOptions,
    draw_audit,
    draw_audit_files,
    estimate_shares,
    train,
)
from tweetsent_core.annotation.journal import key_of


@pytest.fixture(scope="module")
def posts():
    """The rules take half of the complaints for neutral."""
    kinds = [("awful", "negative"), ("six hours", "negative"), ("lovely", "positive"), ("menu", "neutral")]
    return [
        {"id": str(10**17 + n), "text": f"{kinds[n % 4][0]} café {n} 🧳", "label": kinds[n % 4][1]}
        for n in range(1200)
    ]


@pytest.fixture
def sample(posts):
    return random.Random(0).sample(posts, 200)


def test_without_an_audit_the_models_error_is_said_to_be_left_out(run, posts, caplog):
    columns = run(posts).columns()
    assert (columns["share"][0], columns["low"][0], columns["high"][0]) == (0.25, 0.2263, 0.2753)
    assert columns["model_error"][0] == "left out" and "leave out the model's error" in caplog.text


def test_a_drawn_sheet_corrects_the_share_after_a_spreadsheet(run, save, posts, tmp_path, read_rows, caplog):
    draw_audit_files([save("posts.csv", posts)], tmp_path / "audit.csv", 300)
    sheet, gold = read_rows(tmp_path / "audit.csv"), {post["id"]: post["label"] for post in posts}
    assert list(sheet[0])[:3] == ["id", "text", "label"] and not any(row["label"] for row in sheet)
    for row in sheet[:250]:
        row.update(label=gold[row["id"]].upper(), id="1E+17", text=row["text"].replace("é", "?")[:-1] + "??")
    sheet[3]["text"] = "#NAME?"
    found = run(posts, audit=save("audit.csv", sorted(sheet, key=lambda row: row["text"])))
    assert found.audited.tolist() == [250] and not caplog.text
    assert 0.4 < found.estimate.low[0, 0] < 0.5 < found.estimate.high[0, 0] < 0.6
    with pytest.raises(OutputError, match="may hold labels"):
        draw_audit_files([tmp_path / "posts.csv"], tmp_path / "audit.csv", 300)


def test_a_larger_draw_starts_with_the_smaller_and_has_no_empty_post():
    texts = ["a", " ", None, "b"] * 50
    assert draw_audit(texts, 30)[:10] == draw_audit(texts, 10) != draw_audit(texts, 10, seed=1)
    assert sorted(draw_audit(texts, 500)) == [n for n in range(200) if n % 4 in (0, 3)]


def test_ids_texts_and_lists_give_the_same_shares(run, save, posts, sample, rules):
    by_id = run(posts, audit=save("audit.csv", sample))
    by_text = run(posts, audit=save("audit.csv", [{**row, "id": "1E+17"} for row in sample]))
    labels = [post["label"] if post in sample else None for post in posts]
    listed = estimate_shares([post["text"] for post in posts], model=rules, audit=labels)
    assert np.allclose(by_id.estimate, by_text.estimate) and np.allclose(by_id.estimate, listed.estimate)


def test_a_sheet_saved_another_way_gives_the_same_shares(run, save, posts, sample, tmp_path):
    lines = [f"{row['id']};{row['text']};{row['label'].title()}\r\n" for row in sample]
    sheet = tmp_path / "sheet.csv"
    sheet.write_bytes("".join(["Audit, June;;\r\nID;Text;Verdict\r\n", *lines, ";;\r\n"]).encode("utf-16"))
    found = run(posts, audit=sheet, options=ReadOptions(label_column="verdict"))
    assert np.allclose(found.estimate, run(posts, audit=save("audit.csv", sample)).estimate)


def test_copies_of_one_text_are_matched_to_different_posts(run, save, posts, sample):
    def plain(rows):
        return [{"text": row["text"].partition(" café")[0], "label": row["label"]} for row in rows]

    assert run(plain(posts), audit=save("audit.csv", plain(sample))).audited.tolist() == [200]


def test_a_repeated_row_counts_once_and_must_agree(run, save, posts, sample):
    assert run(posts, audit=save("audit.csv", [*sample, sample[0]])).audited.tolist() == [200]
    with pytest.raises(InputError, match="two different labels"):
        run(posts, audit=save("audit.csv", [*sample, *({**posts[0], "label": x} for x in ("pos", "neg"))]))


@pytest.mark.parametrize(
    ("pick", "message"),
    [
        (lambda posts, _: posts[:200], "one stretch"),
        (lambda posts, _: posts[500:700], "one stretch"),
        (lambda _, rows: [row for row in rows if int(row["id"]) % 10**17 < 1100], "more posts have come"),
        (lambda _, rows: [{**row, "confidence": 1, "origin": "labels"} for row in rows], "of bootstrap's"),
        (lambda posts, _: posts[::4], "not a random sample of these posts: the model's"),
        (lambda _, rows: [{**row, "post_key": key_of(row["text"])} for row in rows], "sheet of bootstrap's"),
        (lambda _, rows: [{**row, "label": ""} for row in rows], "no labels yet"),
        (lambda _, rows: [{**row, "text": f"other {row['text']}"} for row in rows], "not among the posts"),
    ],
)
def test_what_is_no_audit_is_refused(run, save, posts, sample, tmp_path, pick, message):
    with pytest.raises(InputError, match=message):
        run(posts, audit=save("audit.csv", pick(posts, sample)))
    assert not (tmp_path / "out.csv").exists()


def test_the_posts_that_a_model_is_least_sure_of_are_refused(english, linear_model):
    sureness = linear_model.predict(english.texts).probabilities.max(axis=1)
    labels = np.where(sureness < np.quantile(sureness, 0.4), english.labels, "")
    with pytest.raises(InputError, match="not a random sample"):
        estimate_shares(english.texts, model=linear_model, audit=labels)


def test_groups_may_be_sampled_at_different_rates(run, save, posts):
    rows = [{**post, "side": int(n >= 1000)} for n, post in enumerate(posts)]
    audit = save("audit.csv", random.Random(1).sample(rows[:1000], 100) + rows[1000:])
    assert run(rows, by="side", audit=audit).audited.tolist() == [100, 200]
    assert run(rows, where={"side": "0"}, audit=audit).audited.tolist() == [100]
    with pytest.raises(InputError, match="too few posts with side=0"):
        run(rows, audit=audit)


def test_any_label_set():
    words = {"joy": "blim", "anger": "grod", "fear": "yeek", "pride": "taad"}
    texts = [f"{word} zor {n}" for n in range(30) for word in words.values()]
    model = train(texts, list(words) * 30, "xx", overrides={"classes": list(words)})
    sides = [n % 4 == 0 and n > 20 for n in range(120)]
    found = estimate_shares(texts, model=model, audit=list(words) * 30, by=sides)
    assert found.estimate.share[1].tolist() == [1, 0, 0, 0]
    assert found.comparison.sentence().startswith("Joy posts were 100% in True against 6% in False")
    assert "pride" in found.html()
