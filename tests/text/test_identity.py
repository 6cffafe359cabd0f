import numpy as np
import pytest

from tweetsent_core.text.copies import first_rows, known


@pytest.mark.parametrize(
    "cell", ["[deleted]", "N/A", "Deleted User", "A Google User", "Usuario anónimo", "Akun dihapus", "000"]
)
def test_a_placeholder_in_any_packs_language_is_no_author(cell):
    assert known([cell, "ana"]) == ["", "ana"]


@pytest.mark.parametrize("cell", ["@unknown", "unknown_artist", "nadia", "user17"])
def test_a_name_that_resembles_one_is_kept(cell):
    assert known([cell]) == [cell]


@pytest.mark.parametrize(
    ("authors", "times", "files", "first"),
    [
        ("aaa", (1, 1, 2), "xxx", [0, 0, 2]),
        ("aba", (1, 1, 1), "xxy", [0, 1, 0]),
        ("    ", (1, 1, 1, 1), "xxyy", [0, 1, 0, 1]),
        ("   ", (1, 1, 1), "xyy", [0, 0, 2]),
        ("aa", ("NaT", "NaT"), "xy", [0, 1]),
    ],
)
def test_a_post_with_no_id_is_known_by_its_text_author_and_time(authors, times, files, first):
    blank, when = [""] * len(files), np.array(times, "datetime64[s]")
    found = first_rows(blank, ["late"] * len(files), blank, [a.strip() for a in authors], when, files)
    assert found.tolist() == first
