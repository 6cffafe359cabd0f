"""The real default encoder on a few posts. These run where the `encoder` extra is installed, as in CI."""

import csv
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from tweetsent_core import PluginError, UsageError, bootstrap, load_model, train
from tweetsent_plugins.classifiers.encoder import DEFAULT_ENCODER

needs_extra = pytest.mark.skipif(not find_spec("transformers"), reason="needs the encoder extra")
SPANISH = ["Odio este servicio, es lo peor", "¡Me encanta, muchas gracias!"]


@pytest.fixture(autouse=True, scope="module")
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TWEETSENT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@needs_extra
def test_a_frozen_encoder_carries_english_labels_to_spanish_and_caches_encodings(english, monkeypatch):
    from tweetsent_plugins.classifiers.encoder_network import Network

    model = train(english.texts[:120], english.labels[:120], "en", "encoder", overrides=["classify.epochs=0"])
    assert model.predict(SPANISH).labels == ["negative", "positive"]
    monkeypatch.setattr(Network, "outputs", lambda *_: pytest.fail("encoded again"))
    assert model.predict(SPANISH[::-1]).labels == ["positive", "negative"]


@needs_extra
def test_fine_tuning_learns_and_survives_saving(english, tmp_path):
    texts, labels = english.texts[:32], english.labels[:32]
    model = train(texts, labels, "en", "encoder", overrides=["classify.epochs=8", "classify.max_tokens=24"])
    assert np.mean(np.array(model.predict(english.texts[32:132]).labels) == english.labels[32:132]) > 0.55
    model.save(tmp_path / "m.tweetsent")
    again = load_model(tmp_path / "m.tweetsent").predict(SPANISH).probabilities
    np.testing.assert_array_equal(again, model.predict(SPANISH).probabilities)


@needs_extra
def test_transfer_gives_a_linear_model_for_a_language_with_no_word_lists(english, sample_of, tmp_path):
    with (tmp_path / "en.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [("text", "label"), *zip(english.texts[:120], english.labels, strict=False)]
        )
    spanish = sample_of("es")
    result = bootstrap(
        spanish.training_texts, "xx", "transfer", overrides={"seed.files": [tmp_path / "en.csv"]}
    )
    assert spanish.held_out_accuracy(result.model) > 0.55
    assert set(result.corpus["origin"].to_pylist()) == {"teacher"}
    assert result.model.explain(SPANISH[0]).linear


@needs_extra
@pytest.mark.parametrize("names", [["POSITIVE", "neg", "Neutral"], ["LABEL_0", "LABEL_1", "LABEL_2"]])
def test_a_ready_model_in_a_folder_has_its_labels_mapped_by_name(names, analyzer_of, tmp_path):
    import torch
    import transformers

    from tweetsent_core.model.seeding import Posts
    from tweetsent_plugins.seeders.models import TeacherSeeder

    tokenizer = transformers.AutoTokenizer.from_pretrained(DEFAULT_ENCODER)
    sizes = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 4}
    config = transformers.BertConfig(vocab_size=len(tokenizer), id2label=dict(enumerate(names)), **sizes)
    network = transformers.BertForSequenceClassification(config)
    network.classifier.bias.data = torch.tensor([9.0, 0, 0])
    network.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    posts, teacher = (
        Posts(analyzer_of("xx")(["hi"]), [""], np.array([-1])),
        TeacherSeeder(ready=str(tmp_path)),
    )
    if names[0] == "LABEL_0":
        with pytest.raises(UsageError, match=r"seed\.labels"):
            teacher.fit(posts, 0)
        teacher.labels = dict(zip(names, ["positive", "negative", "neutral"], strict=True))
    assert teacher.fit(posts, 0).vote(posts)[0] == pytest.approx([0, 0, 1], abs=0.01)


def tiny_encoder(folder, kind="Bert", dtype="float32"):
    import torch
    import transformers

    stored = Path(__file__).parents[2] / "stored/format-1/tiny-encoder"
    tokenizer = transformers.AutoTokenizer.from_pretrained(stored)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    config = getattr(transformers, f"{kind}Config")(
        vocab_size=len(tokenizer), max_position_embeddings=20, **sizes
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).half().to(getattr(torch, dtype)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@needs_extra
def test_a_float16_checkpoint_learns_what_the_same_weights_do_in_float32(english, tmp_path):
    def answers(dtype):
        overrides = {"classify.model": tiny_encoder(tmp_path / dtype, dtype=dtype), "classify.max_tokens": 16}
        model = train(english.texts[:64], english.labels[:64], "en", "encoder", overrides=overrides)
        return model.predict(english.texts[:5]).probabilities

    np.testing.assert_allclose(answers("float16"), answers("float32"), atol=1e-6, equal_nan=False)


@needs_extra
@pytest.mark.parametrize(("kind", "limit"), [("Bert", 20), ("Roberta", 18)])
def test_a_long_post_is_cut_at_the_networks_own_limit(kind, limit, tmp_path):
    from tweetsent_plugins.classifiers.encoder_network import Network

    folder, posts = tiny_encoder(tmp_path, kind), ["the crew " * 50]
    np.testing.assert_array_equal(Network(folder, 1000).outputs(posts), Network(folder, limit).outputs(posts))
    assert (Network(folder, limit - 1).outputs(posts) != Network(folder, limit).outputs(posts)).any()
    with pytest.raises(UsageError, match="max_tokens: must be more than the 2"):
        Network(folder, 2)


@needs_extra
@pytest.mark.parametrize("native", [False, True])
def test_a_gpu_that_only_emulates_bfloat16_trains_without_it(native, monkeypatch, tmp_path):
    from tweetsent_plugins.classifiers.encoder_network import Network

    network = Network(tiny_encoder(tmp_path), 16)
    network.device = "cuda"
    monkeypatch.setattr(
        "torch.cuda.is_bf16_supported", lambda including_emulation=True: native or including_emulation
    )
    assert network._has_bfloat16() == native


@needs_extra
def test_the_hub_is_never_asked_to_convert_weights(monkeypatch):
    from tweetsent_plugins.classifiers.encoder_network import Network

    monkeypatch.setattr("transformers.modeling_utils.cached_file", lambda *_, **__: None)
    monkeypatch.setattr("transformers.modeling_utils.auto_conversion", lambda *_, **__: pytest.fail("asked"))
    with pytest.raises(PluginError, match="safetensors"):
        Network(DEFAULT_ENCODER, 16)


@needs_extra
def test_a_downloaded_encoder_loads_without_the_hub_and_reports_nothing(monkeypatch):
    from huggingface_hub.utils import build_hf_headers

    from tweetsent_plugins.classifiers.encoder_network import Network

    first = Network(DEFAULT_ENCODER, 16)
    for name in ("getaddrinfo", "socket.connect", "socket.send", "socket.sendall"):
        monkeypatch.setattr(f"socket.{name}", lambda *_, **__: pytest.fail("the network was used"))
    assert Network(DEFAULT_ENCODER, 16).identity == first.identity
    assert "torch" not in build_hf_headers(token=False)["user-agent"]


def test_without_the_extra_the_error_gives_the_install_command(english, tmp_path):
    code = "import sys; sys.modules['torch'] = None; from tweetsent_core.cli.main import main; main()"
    arguments = ["train", english.path, "--label-column", "intended", "-r", "encoder", "-o", tmp_path / "m"]
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert done.returncode == 5
    assert 'pip install ".[encoder]"' in done.stderr


@needs_extra
def test_with_few_labels_fine_tuning_begins_from_the_frozen_encoders_head(english, tmp_path):
    def head(**changed):
        overrides = {"classify": {"model": tiny_encoder(tmp_path), "max_tokens": 16, **changed}}
        return train(
            english.texts[:30], english.labels[:30], "en", "encoder", overrides=overrides
        ).classifier.coef_

    frozen = head(epochs=0)
    np.testing.assert_allclose(head(), frozen, atol=0.005)
    assert np.abs(head(warm_below=0) - frozen).max() > 0.1
