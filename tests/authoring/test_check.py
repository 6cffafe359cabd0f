import json

import pytest

from tweetsent_core import InputError, UsageError
from tweetsent_core.workflows.pack import check_pack

SOUND = {
    "pack.yaml": "name: Test\n",
    "lexicon.tsv": "# term, score\ngood\t2\nbad\t-2\nwork\t0\t-1.5\n",
    "negators.tsv": "not\n",
    "slang.tsv": "gud\tgood\n",
    "stopwords.tsv": "the\nwork\n",
}


@pytest.fixture
def pack(tmp_path):
    """A sound pack, with lines added to its files."""

    def write(added=None):
        added = added or {}
        (folder := tmp_path / "zz").mkdir(exist_ok=True)
        for name in SOUND | added:
            (folder / name).write_text(SOUND.get(name, "") + added.get(name, ""), encoding="utf-8")
        return folder

    return write


def faults(folder):
    return [f"{fault.file.name}:{fault.line}: {fault.message}" for fault in check_pack(folder).faults]


def test_a_sound_pack_has_none(pack):
    report = check_pack(pack({"slang.tsv": "ok\tok\n", "README.md": "Notes\n"}))
    assert report.faults == []
    assert (report.entries["lexicon"], report.entries["affixes"]) == (3, 0)


@pytest.mark.parametrize(
    ("file", "added", "expected"),
    [
        ("lexicon.tsv", "great\tmuch", "lexicon.tsv:5: the score 'much' is not a number"),
        ("lexicon.tsv", "great\t5", "lexicon.tsv:5: the score 5 is not between -4 and 4"),
        ("lexicon.tsv", "great 3", "lexicon.tsv:5: expected term, score"),
        ("lexicon.tsv", "\nGood\t1", "lexicon.tsv:6: duplicate: 'good' is already on line 2"),
        ("lexicon.tsv", "so  so\t-1", "lexicon.tsv:5: 'so  so' must have one plain space"),
        ("lexicon.tsv", "d+mn\t-1", "lexicon.tsv:5: 'd+mn' is read as 'd + mn'"),
        ("slang.tsv", "bad\tevil", "lexicon.tsv:3: slang.tsv:2 rewrites 'bad' to 'evil', which has no such"),
        ("slang.tsv", "bad\tgood", "lexicon.tsv:3: slang.tsv:2 rewrites 'bad' to 'good'"),
        (
            "slang.tsv",
            "not\tknot",
            "negators.tsv:1: slang.tsv:2 rewrites 'not' to 'knot', which is not a neg",
        ),
        ("slang.tsv", "gd\tso gud", "slang.tsv:2: slang chain: 'gd' gives 'gud', which slang.tsv:1 rewrites"),
        ("slang.tsv", "a b\tc", "slang.tsv:2: 'a b' must be one word"),
        ("stopwords.tsv", "not", "stopwords.tsv:3: 'not' is also a negator (negators.tsv:1)"),
        ("stopwords.tsv", "bad", "stopwords.tsv:3: 'bad' is also a sentiment word (lexicon.tsv:3)"),
        ("protected.tsv", "gud", "protected.tsv:1: 'gud' is also a slang form (slang.tsv:1)"),
        ("intensifiers.tsv", "very\t0.5", "intensifiers.tsv:1: the factor 0.5 is not between 1 and 4"),
        ("news_accounts.tsv", "@desk", "news_accounts.tsv:1: write '@desk' without the @"),
        ("affixes.tsv", "-s\t-\n-s\t-", "affixes.tsv:2: duplicate"),
        ("affixes.tsv", "s\t-", "affixes.tsv:1: each side needs one hyphen"),
        ("rewrites.tsv", "(a\tb", "rewrites.tsv:1: missing )"),
        (
            "negator.tsv",
            "no",
            "negator.tsv:1: no table has this name, so it is not read. Did you mean 'negators",
        ),
        ("contrasts.txt", "but", "contrasts.txt:1: no table has this name"),
        ("spellings.tsv", "month1\tjaneiro", "spellings.tsv:1: unknown meaning 'month1'. Did you mean"),
        ("pack.yaml", "wordfrq: en", "pack.yaml:2: wordfrq: unknown key. Did you mean 'wordfreq'?"),
        ("pack.yaml", "wordfreq: no", "pack.yaml:2: wordfreq: must be a valid string, not False. Put a word"),
        ("pack.yaml", "wordfreq: qq", "pack.yaml:2: wordfreq has no language 'qq'"),
        ("pack.yaml", "mixes_in: [qq]", "pack.yaml:2: no pack 'qq' is installed"),
        ("pack.yaml", "borrows: [vadr]", "pack.yaml:2: no lexicon 'vadr' is installed. Did you mean 'vader'"),
        ("pack.yaml", "encoder_checked_in: [qq]", "pack.yaml:2: wordfreq has no language 'qq'"),
        ("pack.yaml", "labels:\n  happy: [a]", "pack.yaml:3: 'happy' is not a class"),
        ("pack.yaml", "labels:\n  neutral: a", "pack.yaml:3: 'neutral' must be a list of words"),
        ("pack.yaml", "recipe:\n  score:\n    capital: 2", "pack.yaml:4: recipe: score.capital: unknown key"),
        ("pack.yaml", "mixes_in: [en\n", "pack.yaml:2: is not valid YAML"),
        ("pack.yaml", "name: Again", "pack.yaml:2: the key 'name' is given twice"),
    ],
)
def test_a_fault_is_named_once_with_its_line(pack, file, added, expected):
    (found,) = faults(pack({file: added}))
    assert found.startswith(expected)


def test_every_form_of_a_cycle_is_named(pack):
    assert faults(pack({"slang.tsv": "aa\tbb\nbb\tcc\ncc\taa\n"})) == [
        "slang.tsv:2: slang cycle: aa → bb → cc → aa",
        "slang.tsv:3: slang cycle: bb → cc → aa → bb",
        "slang.tsv:4: slang cycle: cc → aa → bb → cc",
    ]


def test_a_stop_word_is_checked_against_the_lexicon_of_a_dependency(pack):
    found = faults(pack({"pack.yaml": "vader: true", "stopwords.tsv": "lovely"}))
    assert found == ["stopwords.tsv:3: 'lovely' is also a sentiment word (a borrowed lexicon)"]


def test_bytes_that_are_not_utf8_are_placed(pack):
    folder = pack()
    (folder / "contrasts.tsv").write_bytes("but\nporém\n".encode("cp1252"))
    assert faults(folder) == ["contrasts.tsv:2: not UTF-8; save it as UTF-8 text"]


def test_a_damaged_shipped_model_is_a_fault(pack):
    (found,) = faults(pack({"model.tweetsent": "not a zip"}))
    assert found.startswith("model.tweetsent:1: ") and "is damaged" in found


def test_a_shipped_model_must_be_for_this_pack(pack, linear_model):
    linear_model.save(pack() / "model.tweetsent")
    assert faults(pack()) == ["model.tweetsent:1: the model is for 'en', not 'zz'"]


def test_coverage_counts_distinct_posts(pack):
    posts = ["the gud", "the gud", "RT @a: the gud", "blorp 😍", "blorp the zorp", "not bad", None]
    covered = check_pack(pack(), posts).coverage
    assert (covered.posts, covered.posts_with_sentiment_word, covered.posts_with_any_evidence) == (4, 50, 75)
    assert (covered.words, covered.known_words) == (8, 62.5)
    assert covered.commonest_unknown == {"blorp": 2, "zorp": 1}


def test_too_little_coverage_is_named(pack):
    assert check_pack(pack(), ["the good", "not bad", "the work"]).coverage.shortfalls == []
    (folder := pack()).joinpath("negators.tsv").unlink()
    neutral, unknown, negator = check_pack(folder, ["good", "blorp", "zorp", "the zorp"]).coverage.shortfalls
    assert "most posts neutral" in neutral and "knows under" in unknown and "no negator" in negator


def test_people_are_counted_and_their_kinds_checked(pack):
    assert check_pack(pack({"people.tsv": "ana\tname\nhope\tcapitalised\n"})).entries["people"] == 2
    (found,) = faults(pack({"people.tsv": "ana\twoman\n"}))
    assert found.startswith("people.tsv:1: the kind 'woman' is not one of religion")


def test_bad_input_is_refused(pack, tmp_path):
    with pytest.raises(UsageError, match="neither an installed pack nor a folder"):
        check_pack("qq")
    with pytest.raises(UsageError, match=r"has no pack\.yaml"):
        check_pack(tmp_path)
    with pytest.raises(InputError, match="no post with any text"):
        check_pack(pack(), ["", " "])


def test_the_command_prints_faults_and_fails(pack, run_cli, tmp_path):
    (tmp_path / "pool.txt").write_text("good day\nsome day\n")
    pack()
    done = run_cli("pack", "check", "zz", "--posts", "pool.txt")
    assert " 50.0% of posts have a sentiment word" in done.stdout
    assert done.stdout.endswith("zz: no faults; it covers too little of these posts to be of use\n")
    pack({"lexicon.tsv": "great\t9"})
    assert run_cli("pack", "check", "zz", code=3).stdout.splitlines() == [
        "zz/lexicon.tsv:5: the score 9 is not between -4 and 4",
        "zz: 1 fault",
    ]
    assert json.loads(run_cli("pack", "check", "zz", "--json", code=3).stdout)["faults"][0]["line"] == 5
