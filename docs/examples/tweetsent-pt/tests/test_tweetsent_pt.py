import pytest

from tweetsent import normalize, predict
from tweetsent_core.testing import assert_pack_ok

POSTS = [
    ("As fotos ficaram lindíssimas", "positive"),
    ("n gostei do atendimento", "negative"),
    ("o aplicativo não funciona", "negative"),
    ("sem dúvida excelente", "positive"),
    ("o quarto é bonito, mas a comida é péssima", "negative"),
    ("que filme sem graça", "negative"),
    ("kkkkkkk", "positive"),
    ("a loja abre amanhã às dez", "neutral"),
]


def test_the_pack_has_no_faults():
    assert_pack_ok("pt")


@pytest.mark.parametrize(("post", "label"), POSTS)
def test_the_rules_label_a_post(post, label):
    assert predict([post], lang="pt", model="rules").labels == [label]


def test_slang_and_accents_are_repaired():
    assert normalize(["vc tbm ta mto simpatico"], lang="pt") == ["você também está muito simpático"]


def test_auto_tells_it_from_spanish():
    posts = ["hoje eu não vou sair de casa", "hoy no voy a salir de casa"]
    assert predict(posts, model="rules").languages == ["pt", "es"]
