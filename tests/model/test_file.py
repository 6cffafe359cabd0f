import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier

from tweetsent_core import InputError, PluginError, load_model, train
from tweetsent_core.model import file as model_file
from tweetsent_core.packs import folder

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture(scope="module")
def saved(linear_model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "m.tweetsent"
    linear_model.save(path)
    return path


def changed(source, target, name, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return target


def test_every_format_version_has_stored_files_and_tests():
    for version in range(1, model_file.FORMAT_VERSION + 1):
        assert list(STORED.glob(f"format-{version}/**/*.tweetsent"))
        assert (STORED / f"test_format_{version}.py").exists()


def test_a_later_change_to_the_pack_does_not_change_a_model(english, tmp_path, monkeypatch):
    pack = shutil.copytree(folder.pack_folder("en"), tmp_path / "en")
    monkeypatch.setattr("tweetsent_core.recipe.steps.pack_folder", lambda code: pack)
    model = train(english.texts, english.labels, "en")
    model.save(tmp_path / "m.tweetsent")
    shutil.rmtree(pack)
    monkeypatch.setattr(folder, "pack_folder", lambda code: pytest.fail("read a pack"))
    again = load_model(tmp_path / "m.tweetsent").predict(english.texts)
    np.testing.assert_array_equal(again.probabilities, model.predict(english.texts).probabilities)


def test_data_of_dependencies_is_named_and_not_copied(saved):
    with zipfile.ZipFile(saved) as archive:
        assert json.loads(archive.read("manifest.json"))["dependencies"].keys() == {
            "wordfreq",
            "pyspellchecker",
            "vaderSentiment",
        }
        assert "abhorrently" not in json.loads(archive.read("tables.json"))["lexicon"]
        assert {Path(name).suffix for name in archive.namelist()} == {".json", ".npy"}


def test_another_version_of_a_dependency_is_pointed_out(saved, tmp_path, caplog):
    load_model(
        changed(saved, tmp_path / "m", "manifest.json", lambda text: text.replace(b'"3.3.2"', b'"1.0"'))
    )
    assert "trained with vaderSentiment 1.0" in caplog.text


def test_a_newer_file_says_to_upgrade(saved, tmp_path):
    newer = changed(
        saved, tmp_path / "m", "manifest.json", lambda text: text.replace(b'version":3', b'version":99')
    )
    with pytest.raises(InputError, match=r"format 99.*Upgrade"):
        load_model(newer)


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:9000] + b"x" * 50 + b[9050:]]
)
def test_a_damaged_file_gets_a_clear_error(saved, tmp_path, damage):
    (tmp_path / "m").write_bytes(damage(saved.read_bytes()))
    with pytest.raises(InputError, match="damaged"):
        load_model(tmp_path / "m")


def test_a_pickled_array_is_refused(saved, tmp_path):
    pickled = io.BytesIO()
    np.save(pickled, np.array([{"an": "object"}]), allow_pickle=True)
    with pytest.raises(InputError, match="allow_pickle"):
        load_model(changed(saved, tmp_path / "m", "arrays/0.npy", lambda _: pickled.getvalue()))


def test_a_missing_plugin_is_named(saved, tmp_path):
    other = changed(
        saved, tmp_path / "m", "steps.json", lambda text: text.replace(b'"name":"maxent"', b'"name":"forest"')
    )
    with pytest.raises(PluginError, match="no classifier named 'forest'"):
        load_model(other)


def test_a_file_that_unpacks_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(model_file, "MAX_MODEL_BYTES", 2**20)
    with pytest.raises(InputError, match="more than 1 MB"):
        load_model(saved)


def test_a_plugin_may_keep_a_scikit_learn_estimator_but_no_other_object():
    files = {}
    data = model_file.encode({"$": 1, "ridge": RidgeClassifier().fit([[0], [1]], [0, 1])}, files)
    restored = model_file.decode(json.loads(json.dumps(data)), files.__getitem__)
    assert (restored["$"], restored["ridge"].predict([[1]]).tolist()) == (1, [1])
    with pytest.raises(PluginError, match="can't hold"):
        model_file.encode(io.StringIO, {})
