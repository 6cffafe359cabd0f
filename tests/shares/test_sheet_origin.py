"""A drawn sheet stands only for the posts, the filter and the target that it was drawn from."""

import csv
import random
from itertools import count

import pytest

from tweetsent_core import (
    InputError,
    Predictor,
    ReadOptions,
    UsageError,
    draw_audit_files,
    estimate_shares_files,
    train,
)

NEW_COLUMNS = ("post_key", "draw_order", "drawn_from")
BOTH_RELEASES = pytest.mark.parametrize("dropped", [(), NEW_COLUMNS], ids=["new", "old"])


def truth(row):
    """All praise of Zuvira is sarcasm."""
    return "negative" if row["text"].startswith("awful") or "zuvira" in row["text"] else "positive"


@pytest.fixture(scope="module")
def posts():
    pick = random.Random(0)
    brands = pick.choices(["Zuvira", "Norvale"], [1, 3], k=1600)
    return [
        {
            "id": f"p{n}",
            "text": f"{pick.choice(['awful', 'lovely'])} {n} {brand.lower()}",
            "brand": brand,
            "date": f"2024-06-{3 + n // 160:02} 20:00Z",
        }
        for n, brand in enumerate(brands)
    ]


@pytest.fixture
def drawn(save, tmp_path, read_rows, rules):
    """Draws a sheet from these rows, labels it, and gives its rows."""
    numbers = count()

    def draw(rows, size=200, label=truth, dropped=(), **options):
        sheet = tmp_path / f"drawn-{next(numbers)}.csv"
        draw_audit_files([save("source.csv", rows)], sheet, size, predictor=rules, **options)
        kept = [{name: row[name] for name in row if name not in dropped} for row in read_rows(sheet)]
        return [row | {"label": label(row)} for row in kept]

    return draw


def holds_the_truth(found, rows, group=0):
    share = sum(truth(row) == "negative" for row in rows) / len(rows)
    low, high = found.estimate.low[group, 0], found.estimate.high[group, 0]
    return low <= share <= high < low + 0.15


@BOTH_RELEASES
def test_a_sheet_of_one_brand_serves_only_that_brand(run, save, drawn, posts, dropped):
    sheet = save("audit.csv", drawn(posts, where={"brand": "Norvale"}, dropped=dropped))
    assert run(posts, audit=sheet, where=["brand!=Zuvira"]).audited.tolist() == [200]
    with pytest.raises(InputError, match=r"brand=(Zuvira|Norvale)"):
        run(posts, audit=sheet)


@BOTH_RELEASES
def test_a_sheet_from_before_more_posts_came_is_refused(run, save, drawn, posts, dropped):
    with pytest.raises(InputError, match=r"says nothing about 160 of|too few posts with date"):
        run(posts, audit=save("audit.csv", drawn(posts[:1440], 400, dropped=dropped)))


@BOTH_RELEASES
def test_a_sheet_from_another_file_of_emoji_is_refused(run, save, drawn, dropped):
    june, july = ([{"text": face * (1 + n % 5)} for n in range(400)] for face in "😡😍")
    with pytest.raises(InputError, match=r"other posts|not among the posts"):
        run(july, audit=save("audit.csv", drawn(june, dropped=dropped)))


@BOTH_RELEASES
@pytest.mark.parametrize(("first", "second"), [("Zuvira", "Norvale"), ("Zuvira", None), (None, "Zuvira")])
def test_a_sheet_serves_only_its_target(run, save, drawn, dropped, first, second):
    rows = [{"text": f"Norvale beats Zuvira {n}"} for n in range(300)]
    sheet = save("audit.csv", drawn(rows, 50, target=first, dropped=dropped))
    assert run(rows, audit=sheet, target=first and first.upper()).audited.tolist() == [50]
    with pytest.raises(InputError, match="but the shares would be of"):
        run(rows, audit=sheet, target=second)


def test_a_post_with_a_row_for_each_target_keeps_each_label(run, save, drawn):
    rows = [
        {"id": n, "text": f"Norvale beats Zuvira {n}", "of": of}
        for n in range(60)
        for of in ("Norvale", "Zuvira")
    ]
    options, labels = ReadOptions(target_column="of"), {"Norvale": "positive", "Zuvira": "negative"}
    sheet = save("audit.csv", drawn(rows, 120, lambda row: labels[row["target"]], options=options))
    found = run(rows[::-1], audit=sheet, options=options, by="of")
    assert found.estimate.share.tolist() == [[0, 0, 1], [1, 0, 0]]


@pytest.mark.parametrize(
    "draws",
    [
        [{"by": "brand"}],
        [{"by": "week", "timezone": "Asia/Jakarta"}],
        [{"where": ["brand=Zuvira"], "size": 300}, {"where": ["brand=Norvale"], "size": 150}],
        [{"size": 200}, {"where": ["brand=Zuvira"], "size": 300}],
    ],
)
def test_samples_at_different_rates_are_weighted(run, save, drawn, posts, draws):
    held = 0
    for seed in range(8):
        sheets = [drawn(posts, seed=seed, **{"size": 400} | options) for options in draws]
        apart = run(posts, audit=[save(f"audit-{n}.csv", rows) for n, rows in enumerate(sheets)])
        held += holds_the_truth(apart, posts)
    pasted = run(posts, audit=save("audit.csv", [row for rows in sheets for row in rows]))
    assert held >= 6 and apart.columns().items() == pasted.columns().items() and not pasted.cautions


def test_each_export_may_have_its_own_sheet_and_they_may_overlap(save, drawn, posts, rules, tmp_path):
    exports = posts[:900], posts[700:]
    sheets = [save(f"audit-{n}.csv", drawn(rows, 150 * (n + 1))) for n, rows in enumerate(exports)]
    files = [save(f"export-{n}.csv", rows) for n, rows in enumerate(exports)]
    found = estimate_shares_files(files[::-1], tmp_path / "out.csv", rules, audit=sheets)
    assert found.posts.tolist() == [1600] and holds_the_truth(found, posts)
    of_both = save("audit.csv", drawn(posts))
    assert estimate_shares_files(files, tmp_path / "out.csv", rules, audit=of_both).audited.tolist() == [200]


def test_a_sheet_outlasts_a_spreadsheet_and_a_sort_of_the_posts(run, save, drawn, posts, tmp_path):
    rows = [{"text": f"={row['text']} 🧳 é\n"} for row in posts]
    sheet = drawn(rows, 300, lambda row: truth({"text": row["text"][2:]}))
    whole = run(rows, audit=save("audit.csv", sheet[:200]))
    typed = (
        [row | {"text": "#NAME?"} for row in sheet[:20]]
        + sheet[20:200]
        + [r | {"label": ""} for r in sheet[200:]]
    )
    with (tmp_path / "saved.csv").open("w", newline="", encoding="cp1252", errors="replace") as file:
        writer = csv.writer(file, delimiter=";")
        writer.writerows([map(str.upper, typed[0]), *sorted(list(row.values()) for row in typed)])
    found = run(rows[::-1], audit=tmp_path / "saved.csv")
    assert found.audited.tolist() == [200] and not found.cautions
    assert found.estimate.share == pytest.approx(whole.estimate.share)


def test_the_top_of_a_sheet_that_was_sorted_first_is_no_random_sample(run, save, drawn):
    rows = [{"text": f"menu {n:04}"} for n in random.Random(0).sample(range(900), 900)]
    sheet = sorted(drawn(rows), key=lambda row: row["text"])
    with pytest.raises(InputError, match="one end of the alphabet"):
        run(rows, audit=save("audit.csv", sheet[:100]))


def test_posts_that_were_passed_over_or_deleted_are_counted(run, save, drawn, posts):
    sheet = drawn(posts)
    found = run(posts, audit=save("audit.csv", [sheet[0] | {"label": ""}, *sheet[3:]]))
    assert "3 posts were passed over" in found.cautions[0]


def test_a_model_is_not_audited_by_the_labels_that_it_learned_from(save, posts, tmp_path):

    own, other = ([r | {"label": truth(r)} for r in random.Random(n).sample(posts, 200)] for n in (1, 2))
    model = Predictor("en", train([row["text"] for row in own], [row["label"] for row in own], "en"))
    files, out = [save("posts.csv", posts)], tmp_path / "out.csv"
    assert estimate_shares_files(files, out, model, audit=save("other.csv", other)).audited.tolist() == [200]
    with pytest.raises(InputError, match="the model was trained on its posts"):
        estimate_shares_files(files, out, model, audit=save("own.csv", own))


def test_what_cannot_be_drawn_or_read_is_refused(run, save, drawn, posts):
    with pytest.raises(UsageError, match="too few to share among 10 groups"):
        drawn(posts, 50, by="day")
    for cell, message in [("1E+15", "not what `draw_audit.*` wrote"), ("format=3", "a later tweetsent")]:
        with pytest.raises(InputError, match=message):
            run(posts, audit=save("audit.csv", [row | {"drawn_from": cell} for row in drawn(posts)]))


def test_a_post_that_was_drawn_often_needs_one_label(run, save, drawn, posts):
    rows = [row | {"text": "awful and viral"} if n % 5 == 0 else row for n, row in enumerate(posts)]
    sheet = drawn(rows)
    later = [row for row in sheet[:-1] if row["text"] == "awful and viral"][1:]
    once = [row | {"label": ""} if row in later else row for row in sheet]
    found, whole = run(rows, audit=save("once.csv", once)), run(rows, audit=save("whole.csv", sheet))
    assert len(later) > 20 and found.columns().items() == whole.columns().items() and not found.cautions


def test_labels_may_be_in_a_new_column_or_split_between_sheets(run, save, drawn, posts):
    sheet = drawn(posts)
    whole = run(posts, audit=save("whole.csv", sheet)).columns().items()
    beside = save("beside.csv", [row | {"label": "", "Ana": row["label"]} for row in sheet])
    halves = [save("odd.csv", sheet[::2]), save("even.csv", sheet[1::2])]
    for audit in (beside, halves):
        assert (found := run(posts, audit=audit)).columns().items() == whole and not found.cautions


def test_sheets_of_two_periods_serve_their_posts_in_any_order(run, save, drawn, posts):
    sheets = [save(f"audit-{n}.csv", drawn(rows)) for n, rows in enumerate((posts[:800], posts[800:]))]
    assert run(random.Random(0).sample(posts, len(posts)), audit=sheets).audited.tolist() == [400]


def test_a_sheet_serves_other_aliases_unless_they_add_posts(run, save, drawn):
    rows = [{"text": f"awful {'ZVA' if n % 10 == 0 else 'Zuvira'} {n}"} for n in range(300)]
    sheet = save("audit.csv", drawn(rows, 50, target="Zuvira"))
    assert run(rows, audit=sheet, target="zuvira=@zuvira").audited.tolist() == [50]
    with pytest.raises(InputError, match="says nothing about 30 of"):
        run(rows, audit=sheet, target="Zuvira=ZVA")
