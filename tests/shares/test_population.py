"""`shares` counts the same posts and answers as the commands before it."""

from collections import Counter
from pathlib import Path

import pytest

import tweetsent_core as ts

STORED = Path(__file__).parents[1] / "stored/release-0.3"
RIVALS = [
    {"id": n, "text": f"Norvale is great but Zuvira is awful {n}", "entity": "Zuvira"} for n in range(40)
]


@pytest.fixture
def shares(tmp_path):
    return lambda *paths, **options: ts.estimate_shares_files(paths, tmp_path / "out.csv", **options)


def counts(found):
    return dict(
        zip(found.label_set, (found.estimate.share[0] * found.posts[0]).round().tolist(), strict=True)
    )


@pytest.mark.parametrize("name", ["predicted.csv", "predicted-target.csv"])
def test_the_answers_that_release_0_3_wrote_are_counted(shares, read_rows, name):
    said = Counter(row["prediction"] for row in read_rows(STORED / name))
    found = shares(STORED / name)
    assert found.unanswered.tolist() == [said.pop("", 0)] and counts(found) == said
    assert "Empty posts" not in found.html()


def test_a_changed_answer_counts_after_a_spreadsheet_unless_a_model_is_named(shares, save, read_rows, rules):
    rows = [
        {name: cell.replace(".", ",") if name.startswith("p_") else cell for name, cell in row.items()}
        | {"prediction": "Positive"}
        for row in read_rows(STORED / "predicted.csv")
    ]
    assert counts(shares(save("edited.csv", rows)))["positive"] == 140
    assert counts(shares(save("edited.csv", rows), predictor=rules)) == counts(
        shares(STORED / "predicted.csv")
    )


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet", ".xlsx"])
def test_any_label_set_is_read_back_from_any_format(shares, save, tmp_path, suffix):
    model = ts.train(
        ["blim zor", "grod zor"] * 9,
        ["joy", "anger"] * 9,
        "xx",
        "linear",
        overrides={"classes": ["joy", "anger"]},
    )
    posts = save("posts.csv", [{"text": text, "p_value": 1} for text in ("blim", "blim", "grod", "")])
    ts.predict_files([posts], tmp_path / f"said{suffix}", ts.Predictor("xx", model))
    assert counts(shares(tmp_path / f"said{suffix}")) == {"joy": 2, "anger": 1}


def test_the_monitors_entity_stays_the_target(shares, save, tmp_path, rules, read_rows):
    posts = tmp_path / "topics/posts.csv"
    ts.monitor_files([save("in.csv", RIVALS)], posts.parent, "en", model="rules")
    assert counts(shares(posts))["negative"] == counts(shares(posts, predictor=rules))["negative"] == 40
    ts.draw_audit_files([posts], tmp_path / "audit.csv", 20)
    sheet = save("audit.csv", [row | {"label": "negative"} for row in read_rows(tmp_path / "audit.csv")])
    assert shares(posts, audit=sheet).audited.tolist() == [20]
    with pytest.raises(ts.InputError, match="toward Zuvira, but the shares would be of each post as a whole"):
        shares(tmp_path / "in.csv", audit=sheet)


def test_what_the_files_leave_open_is_refused(shares, tmp_path):
    with pytest.raises(ts.InputError, match=r"posts\.csv holds no answers, but .*predicted"):
        shares(STORED / "predicted.csv", STORED / "posts.csv")
    with pytest.raises(ts.UsageError, match="a target that the file doesn't name"):
        ts.draw_audit_files([STORED / "predicted-target.csv"], tmp_path / "audit.csv", 20)
    with pytest.raises(ts.UsageError, match="a target that the file doesn't name"):
        shares(STORED / "predicted-target.csv", audit=STORED / "audit.csv")


@pytest.mark.parametrize("columns", [("id",), ("author", "date"), ("date",)])
def test_overlapping_exports_count_as_in_the_monitor(shares, save, tmp_path, rules, columns):
    rows = [
        {"id": n, "text": "awful" if n % 3 else "lovely", "author": f"u{n}", "date": 1718265000 + n}
        for n in range(90)
    ]
    rows = [{name: row[name] for name in ("text", *columns)} for row in rows]
    files = save("a.csv", rows[:60]), save("b.csv", rows[30:])
    assert counts(shares(*files, predictor=rules)) == {"negative": 60, "neutral": 0, "positive": 30}
    assert len(ts.monitor_files(files, tmp_path / "topics", "en", model="rules").reading.feed) == 90
    assert shares(*files, predictor=rules, by="file").posts.tolist() == [60, 60]


def test_dates_that_could_be_read_two_ways_stop_nothing_that_needs_no_dates(run):
    assert run([{"text": "good", "author": "ana", "date": f"0{n}/06/2024"} for n in (1, 2, 2)]).posts == [2]


def test_a_filter_follows_a_columns_role_and_refuses_a_file_without_it(shares, save, rules):
    files = [
        save(f"{name}.csv", [{"text": f"good {name}", name: "Zuvira"}]) for name in ("entity", "brand", "x")
    ]
    for column in ("entity", "brand"):
        assert shares(*files[:2], predictor=rules, where={column: "Zuvira"}).posts.tolist() == [2]
    with pytest.raises(ts.InputError, match=r"x\.csv has no column 'entity'"):
        shares(*files, predictor=rules, where={"entity": "Zuvira"})


def test_more_posts_than_memory_is_meant_for_are_refused(run, monkeypatch):
    monkeypatch.setattr("tweetsent_core.shares.population.MOST_POSTS", 39)
    with pytest.raises(ts.InputError, match="at most 39 rows"):
        run(RIVALS)
