import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tweetsent_core.text.overlaps import same_posts

IDS = [str(570_000_000_000_000_123 + 7_919 * n) for n in range(60)]
# Every fifth post and the next are two people's reposts in one minute.
TEXTS = [f"RT @ana: awful {n // 5}" if n % 5 < 2 else f"post {n}" for n in range(60)]
TIMES = np.datetime64("2024-06-03T10:00:00") + 60 * np.array([n - (n % 5 == 1) for n in range(60)])


def count(rows, ids=None, files=None, times=TIMES, authors=None):
    blank = [""] * len(rows)
    texts = [TEXTS[row] for row in rows]
    return len(set(same_posts(ids or blank, texts, blank, authors or blank, times[rows], files or blank)))


@given(st.integers(0, 5), st.integers(6, 12))
def test_exports_that_were_joined_into_one_file_count_each_post_once(start, end):
    assert count([*range(5 * end), *range(5 * start, 60)]) == 60


@pytest.mark.parametrize("damage", [lambda _: "", lambda _: "5.7E+17", lambda own: own[:15] + "000"])
@pytest.mark.parametrize("has_authors", [True, False])
def test_an_export_that_lost_its_ids_or_authors_still_overlaps(damage, has_authors):
    rows, ids = [*range(40), *range(20, 60)], [*IDS[:40], *map(damage, IDS[20:])]
    authors = [f"u{row}" if place < 40 or has_authors else "" for place, row in enumerate(rows)]
    assert count(rows, ids, ["a"] * 40 + ["b"] * 40, authors=authors) == 60


def test_different_ids_and_bare_dates_are_no_overlap():
    rows = [*range(30), *range(30)]
    assert count(rows, IDS, ["a"] * 30 + ["b"] * 30) == 60
    assert count(rows, times=TIMES.astype("datetime64[D]").astype("datetime64[s]")) == 60


def test_what_cannot_be_told_apart_is_counted_and_said(caplog):
    assert count(sorted([*range(2, 60, 5)] * 2)) == 24
    assert "12 posts have the text and time of another" in caplog.text
