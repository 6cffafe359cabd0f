import pytest

from tweetsent_core.errors import InputError
from tweetsent_core.io.options import ReadOptions, Spellings
from tweetsent_core.io.posts import post_batches
from tweetsent_core.io.times import parse_counts, parse_times
from tweetsent_core.packs.folder import RESOURCES, installed_spellings, read_spellings

FINNISH = (
    "text\tviesti\ndate\tpäivä\nreposts\tjaot\nthousand\ttuhatta\nutc+3\tEEST\ndate_word\tklo\n"
    "month_6\tkesäkuuta\nmonth_7\theinäkuuta\nmonth_8\theimo\nmonth_11\tmarraskuuta\n"
)


@pytest.fixture
def spellings(tmp_path):
    (tmp_path / "spellings.tsv").write_text(FINNISH, encoding="utf-8")
    folders = (RESOURCES / "common", RESOURCES / "en", tmp_path)
    return Spellings(row for folder in folders for row in read_spellings(folder))


def test_a_new_pack_brings_its_own_columns_dates_and_counts(tmp_path, spellings):
    file = tmp_path / "posts.csv"
    file.write_text("Päivä;Viesti;Jaot\n3. kesäkuuta 2024 klo 10:50 EEST;hei;1,2 tuhatta\n", encoding="utf-8")
    (posts,) = post_batches([file], ReadOptions(), spellings, 10)
    assert (posts.texts, posts.times()) == (["hei"], ["2024-06-03T07:50:00"])
    assert parse_counts(posts.column("reposts"), spellings).tolist() == [1200]
    with pytest.raises(InputError, match="--text-column"):
        list(post_batches([file], ReadOptions(), installed_spellings(), 10))


def test_a_shortened_month_never_takes_another_months_name(spellings):
    times = parse_times(["3 Mar 2024", "3 marr 2024"], spellings)
    assert times.astype("datetime64[M]").astype(str).tolist() == ["2024-03", "2024-11"]
    with pytest.raises(InputError, match="not a time"):
        parse_times(["3 hei 2024"], spellings)


def test_a_pack_needs_no_spellings(tmp_path):
    assert list(read_spellings(tmp_path)) == []
