from functools import partial

import numpy as np
import pandas as pd
import pytest

from tweetsent_core import InputError, UsageError, estimate_shares, estimate_shares_files
from tweetsent_core.reading import read_posts
from tweetsent_core.shares import groups
from tweetsent_core.workflows import shares


@pytest.mark.parametrize(
    ("time", "by", "zone", "group"),
    [
        ("2024-06-02T20:00:00Z", "day", None, "2024-06-02"),
        ("2024-06-02T20:00:00Z", "day", "asia/jakarta", "2024-06-03"),
        ("2024-06-02T20:00:00Z", "week", None, "2024-05-27"),
        ("2024-06-02T20:00:00Z", "week", "+07:00", "2024-06-03"),
        ("2024-07-01 00:00Z", "month", "America/Mexico_City", "2024-06"),
        ("2024-07-01", "month", "America/Mexico_City", "2024-07"),
        ("2024-07-01 22:30Z", "day", "Europe/Madrid", "2024-07-02"),
        ("2024-07-01 22:30", "day", "Europe/Madrid", "2024-07-01"),
        ("2024-01-01 22:30Z", "day", "Europe/Madrid", "2024-01-01"),
    ],
)
def test_periods(rules, time, by, zone, group):
    found = estimate_shares(["good", "bad"], model=rules, by=by, times=[None, time], timezone=zone)
    assert found.groups == [group, "(none)"] and found.comparison is None


def test_small_batches_give_the_same_shares_though_only_one_shows_that_days_come_first(
    run, save, monkeypatch
):
    rows = [
        {"id": n, "text": ["good", "bad", "a"][n % 3], "date": f"{1 + n // 8}/06/2024"} for n in range(120)
    ]
    audit = save("audit.csv", [{**row, "label": "neutral"} for row in rows[::4]])
    whole = run(rows, by="week", audit=audit)
    monkeypatch.setattr(shares, "read_posts", partial(read_posts, batch_rows=7))
    parts = run(rows, by="week", audit=audit)
    assert parts.groups == whole.groups == ["2024-05-27", "2024-06-03", "2024-06-10"]
    assert np.allclose(parts.estimate, whole.estimate)


def test_files_may_spell_a_column_and_its_values_differently(save, rules, tmp_path):
    first = save("b.csv", [{"text": "good", "Brand": name} for name in ("Zuvira", "", "Norvale")])
    paths = [first, save("a.csv", [{"text": "bad", "brand": " ZUVIRA"}])]
    found = estimate_shares_files(paths, tmp_path / "out.csv", rules, by="brand")
    assert (found.groups, found.posts.tolist()) == (["Norvale", "Zuvira", "(none)"], [1, 2, 1])
    found = estimate_shares_files(paths, tmp_path / "out.csv", rules, by="file", where={"entity": "zuvira"})
    assert (found.groups, found.posts.tolist()) == (list(map(str, paths)), [1, 1])


def test_posts_with_no_answer_are_counted_apart(linear_model):
    texts = ["I love this airline so much", "", "el servicio de esta empresa es muy malo y no me gusta"]
    found = estimate_shares(texts, model=linear_model, by=["a", "a", "b"])
    assert (found.posts.tolist(), found.unanswered.tolist()) == ([1, 0], [1, 1])
    assert found.estimate.share[0].sum() == 1 and np.isnan(found.estimate.share[1]).all()
    assert "leave out 2 of 3 posts. Empty posts: 1. No answer for 1 post in es" in found.html()


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"by": "brnad"}, UsageError, "Did you mean 'brand'"),
        ({"by": "text"}, InputError, "more than 50 groups"),
        ({"by": "day", "timezone": "Mars"}, UsageError, "no time zone"),
        ({"where": {"brand": "Norvale"}}, InputError, "no posts with brand=Norvale"),
        ({"where": ["brand!=Zuvria"]}, UsageError, "leaves nothing out.*Did you mean 'Zuvira'"),
        ({"where": ["brand=Zuvira", "Brand=Norvale"]}, UsageError, "two values of one column"),
        *(
            ({"where": [f"brand{operator}Zuvira"]}, UsageError, "can't read")
            for operator in ("", ">", ">=", " <= ", "<>", "==", "!==", "~=", "=~", "^=", "*=", "!!=", "! =")
        ),
        ({"by": ["brand", "Brand"]}, UsageError, "one column twice"),
        ({"compare": ("a", "b")}, UsageError, "that `by` makes"),
        ({"by": "brand", "compare": ("zuvira", "b")}, UsageError, "no group 'b'"),
        ({"by": "brand", "compare": ("zuvira", "Zuvira")}, UsageError, "twice"),
        ({"by": "week", "compare": ("2024-06-04", "2024-06-05")}, UsageError, "a week in common"),
        ({"by": "day", "compare": ("2024-06-04", "today")}, UsageError, "can't read 'today'"),
        ({"estimator": "pip"}, UsageError, "no estimator"),
    ],
)
def test_refusals(run, two_weeks, monkeypatch, options, error, message):
    monkeypatch.setattr(groups, "MOST_GROUPS", 50)
    with pytest.raises(error, match=message):
        run(two_weeks, **options)


@pytest.mark.parametrize(
    ("where", "groups"),
    [
        (["brand != zuvira"], ["Kelmo", "Norvale", "(none)"]),
        (["brand!=Zuvira", "brand!="], ["Kelmo", "Norvale"]),
    ],
)
def test_where_leaves_values_out(run, where, groups):
    rows = [{"text": "good", "brand": brand} for brand in ("Zuvira", "Norvale", "", "Kelmo")]
    assert run(rows, by="brand", where=where).groups == groups


def test_two_groupings_give_the_cross_table(run_cli, save, two_weeks, tmp_path, read_rows):
    rows = [row | {"brand": "Norvale" if "suitcase" in row["text"] else "Zuvira"} for row in two_weeks]
    cells = ["Zuvira / 2024-06-03", "Zuvira / 2024-06-10"]
    options = ["-l", "en", "-m", "rules", "--by", "brand", "--by", "week", "--compare", *cells]
    assert cells[1] in run_cli("shares", save("in.csv", rows), *options, "-o", "out.csv").stderr
    found = [
        (r["group"], r["brand"], r["week"], r["posts"], r["share"]) for r in read_rows(tmp_path / "out.csv")
    ]
    assert found[::3] == [
        ("Norvale / 2024-06-10", "Norvale", "2024-06-10", "60", "1"),
        (cells[0], "Zuvira", "2024-06-03", "200", "0.2"),
        (cells[1], "Zuvira", "2024-06-10", "140", "0.2857"),
    ]


@pytest.mark.parametrize(
    "options", [["--seed", "1"], ["--labels", "0=negative"], ["--draw", "5", "--estimator", "audit_only"]]
)
def test_an_option_that_would_do_nothing_is_refused(run_cli, save, two_weeks, options):
    assert options[-2] in run_cli("shares", save("in.csv", two_weeks), *options, code=2).stderr


def test_a_cross_table_from_lists_is_that_from_files_and_any_day_names_its_week(run, rules, two_weeks):
    posts, compare = pd.DataFrame(two_weeks), ["Zuvira / 2024-06-04", "Zuvira / 2024-06-12"]
    found = run(two_weeks, by=["brand", "week"], compare=compare)
    assert (found.comparison.first, found.comparison.second) == ("Zuvira / 2024-06-03", "Zuvira / 2024-06-10")
    for by in ([posts["brand"], "week"], posts[["brand", "date"]]):
        listed = estimate_shares(posts["text"], model=rules, by=by, times=posts["date"])
        assert listed.estimate.share.tolist() == found.estimate.share.tolist()
