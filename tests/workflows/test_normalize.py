from tweetsent_core import TextNormalizer, normalize, normalize_files


def test_overrides_reach_every_language():
    posts = ["thx for the help u guys", "xq no vienes a la casa"]
    assert normalize(posts)[1].startswith("porque")
    assert normalize(posts, overrides=(each for each in ["normalize.order=[lowercase]"])) == posts


def test_a_missing_post_has_no_trace():
    assert TextNormalizer("en").trace(None) == []


def test_files_are_normalised_alike_by_any_number_of_workers(tmp_path):
    files = [tmp_path / f"{n}.csv" for n in range(3)]
    for number, file in enumerate(files):
        file.write_text(f"text\nThx U {number}\n#GoodDay\n")
    normalizer = TextNormalizer("en", overrides=["normalize.order=[hashtags, lowercase, slang]"])
    for jobs in (2, 1):
        normalize_files(files, tmp_path / f"by{jobs}.csv", normalizer, trace=True, jobs=jobs)
    assert (tmp_path / "by2.csv").read_text() == (tmp_path / "by1.csv").read_text()
    assert "Thx U 2,thanks you 2," in (tmp_path / "by2.csv").read_text()
