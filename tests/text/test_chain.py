import pytest
from hypothesis import given
from hypothesis import strategies as st

from tweetsent_core.workflows.normalize import TextNormalizer, normalize_files

PARTS = [
    "Sooo",
    "u",
    "&amp;",
    "𝐛𝐚𝐝",
    "’",
    "#GoodDay",
    "👍🏽",
    "\ufe0f",
    "\u200b",
    "…",
    " ",
    "\n",
    ":(",
    "e\u0301",
]


@pytest.fixture(scope="module")
def english_normalizer():
    return TextNormalizer("en")


def test_a_trace_gives_spans_and_steps(english_normalizer):
    trace = english_normalizer.trace("𝐁𝐚𝐝 tea&amp;  plzzz #SlowDay")
    assert [(p.start, p.end, p.original, p.normalized, p.steps) for p in trace] == [
        (0, 3, "𝐁𝐚𝐝", "bad", ("styled letters", "lowercase")),
        (4, 7, "tea", "tea", ()),
        (7, 12, "&amp;", "&", ("unicode",)),
        (14, 19, "plzzz", "please", ("stretch", "slang")),
        (20, 28, "#SlowDay", "slow day", ("hashtags", "lowercase")),
    ]


def test_a_trace_names_the_step_that_dropped_a_token():
    (piece,) = TextNormalizer("es", "muniz2015").trace("@ana")
    assert (piece.tokens, piece.steps) == ([], ("drop",))


@given(st.lists(st.sampled_from(PARTS), max_size=8).map("".join))
def test_the_trace_agrees_with_the_fast_path(english_normalizer, post):
    trace = english_normalizer.trace(post)
    assert [" ".join(piece.normalized for piece in trace)] == english_normalizer.normalize([post])
    assert all(piece.original == post[piece.start : piece.end] != "" for piece in trace)
    assert [piece.start for piece in trace] == sorted(piece.start for piece in trace)


@pytest.mark.parametrize(
    ("order", "normal"),
    [
        ("lowercase, stretch, slang", "please"),
        ("lowercase, slang, stretch", "plzz"),
        ("lowercase, slang", "plzzzz"),
        ("slang", "PLZZZZ"),
    ],
)
def test_a_recipe_orders_and_switches_steps(order, normal):
    assert TextNormalizer("en", overrides=[f"normalize.order=[{order}]"]).normalize(["PLZZZZ"]) == [normal]


def test_each_post_is_read_in_its_own_language():
    posts = ["thx for the help", "gracias xq funciona", "aku gk suka", ""]
    assert TextNormalizer().normalize(posts) == [
        "thanks for the help",
        "gracias porque funciona",
        "aku tidak suka",
        "",
    ]


def test_a_norm_file_keeps_its_lines_and_all_but_words(english_normalizer, tmp_path):
    source, output = tmp_path / "in.norm", tmp_path / "out.norm"
    source.write_text("u\tignored\n#GoodDay\n:d\n\ngonna!\n")
    normalize_files([source], output, english_normalizer)
    assert output.read_text() == "u\tyou\n#GoodDay\t#GoodDay\n:d\t:d\n\ngonna!\tgoing to!\n"


def test_a_table_gains_the_normal_form_and_the_trace(english_normalizer, tmp_path, read_rows):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("text\nsee u\n")
    normalize_files([source], output, english_normalizer, trace=True)
    assert read_rows(output) == [{"text": "see u", "normalized": "see you", "trace": "4-5 u → you (slang)"}]
