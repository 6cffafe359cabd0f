import pytest

from tweetsent import predict
from tweetsent_core.testing import assert_pack_ok

POSTS = [
    ("Saya suka kereta ini", "positive"),
    ("Yang ini percuma!", "positive"),
    ("Filem tu hampeh betul", "negative"),
    ("Aplikasi ini tak cekap", "negative"),
    ("Mesyuarat pada hari Isnin", "neutral"),
]


def test_the_pack_has_no_faults():
    assert_pack_ok("ms")


@pytest.mark.parametrize("model", [None, "rules"])
@pytest.mark.parametrize(("post", "label"), POSTS)
def test_the_inherited_model_and_the_rules_label_a_post(post, label, model):
    assert predict(post, lang="ms", model=model).label == label


def test_auto_gives_it_only_the_posts_that_show_malay():
    posts = ["Perkhidmatan di kedai ini teruk betul", "Percuma saja, pelayanannya buruk", "Saya suka"]
    assert predict(posts).languages == ["ms", "id", "id"]
