"""Model files: a zip of JSON and numpy arrays, which can't run code. docs/models.md describes the format."""

import dataclasses
import io
import json
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from tweetsent_core.errors import InputError, PluginError, TweetsentError, UsageError
from tweetsent_core.io.atomic import atomic_file
from tweetsent_core.io.options import MAX_MODEL_BYTES
from tweetsent_core.kept import watched
from tweetsent_core.labels import LABELS, LabelSet, SeveralLabels
from tweetsent_core.language import Language
from tweetsent_core.model.classifiers import Classifier
from tweetsent_core.model.features import Feature
from tweetsent_core.packs.dictionary import versions
from tweetsent_core.packs.tables import Tables
from tweetsent_core.progress import log
from tweetsent_core.registry import code_checksum, registry
from tweetsent_core.strategy import Strategy, without_folders
from tweetsent_core.text.analyzer import Analyzer

TAG = "$"
FORMAT = "tweetsent-model"
FORMAT_VERSION = 3
UNDERSCORE_RULE = "A model file keeps only the learned attributes whose names end in an underscore"
SAMPLE_BLOCKS, BLOCK_BYTES = 16, 4096


def encode(value: Any, files: dict[str, bytes]) -> Any:
    """JSON data. Arrays and scikit-learn estimators are added to `files` and named."""
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        return [item if type(item) is str else encode(item, files) for item in value]
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        items = {key: encode(item, files) for key, item in value.items()}
        return {TAG: "dict", "items": items} if TAG in value else items
    if isinstance(value, Strategy):
        for lost in sorted(value.unsaved()):
            raise PluginError(
                f"{type(value).__name__}.{lost} would be lost. {UNDERSCORE_RULE}: "
                f"call it {lost}_, or _{lost} if it is a cache."
            )
        checksum = code_checksum(type(value))
        return {
            TAG: "strategy",
            "kind": value.kind,
            "name": registry().name_of(value),
            "params": encode(without_folders(value.get_params(deep=False)), files),
            "learned": encode(value.learned(), files),
        } | ({"code": checksum} if checksum else {})
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        name, buffer = f"arrays/{len(files)}.npy", io.BytesIO()
        np.save(buffer, value, allow_pickle=False)
        files[name] = buffer.getvalue()
        return {TAG: "array", "file": name}
    from tweetsent_core.model import estimators

    name = f"objects/{len(files)}.skops"
    files[name] = estimators.dumps(value)
    return {TAG: "skops", "file": name}


def decode(data: Any, read: Callable[[str], bytes]) -> Any:
    if isinstance(data, list):
        return [item if type(item) is str else decode(item, read) for item in data]
    if not isinstance(data, dict):
        return data
    match data.get(TAG):
        case None | "dict":
            items = data["items"] if TAG in data else data
            return {key: decode(item, read) for key, item in items.items()}
        case "array":
            return np.load(io.BytesIO(read(data["file"])), allow_pickle=False)
        case "strategy":
            strategy = registry().restore(data["kind"], data["name"], decode(data["params"], read))
            now = code_checksum(type(strategy))
            if any(now.get(python, then) != then for python, then in data.get("code", {}).items()):
                raise PluginError(
                    f"The code of the {data['kind']} '{data['name']}' has changed since the model was "
                    "trained. Train it again, or register the definition that trained it."
                )
            learned = decode(data["learned"], read)
            if not all(name.endswith("_") and not name.startswith("_") for name in learned):
                raise ValueError("a strategy's learned state has a forbidden name")
            vars(strategy).update(learned)
            return strategy
        case "skops":
            from tweetsent_core.model import estimators

            return estimators.loads(read(data["file"]))
    raise InputError(f"The model holds an unknown kind of value, '{data[TAG]}'.")


@dataclasses.dataclass(eq=False, repr=False)
class ModelParts:
    """What a file holds. `TrainedModel` adds the behaviour."""

    analyzer: Analyzer
    features: dict[str, Feature]
    classifier: Classifier
    about: dict[str, Any]
    overruled: Sequence[str] = ()
    label_set: LabelSet = LABELS


def write_model(model: ModelParts, path: Path) -> None:
    analyzer, files = model.analyzer, dict[str, bytes]()
    steps = {
        "tokenizer": analyzer.tokenizer,
        "normalizers": dict(analyzer.normalizers),
        "scorer": analyzer.scorer,
        "features": model.features,
        "classifier": model.classifier,
        "overruled": model.overruled,
    }
    manifest = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "lang": analyzer.language.code,
        "labels": model.label_set,
        "dependencies": versions(analyzer.language.tables),
        "about": model.about,
    } | ({"several": True} if model.label_set.several else {})
    documents = {
        "manifest.json": manifest,
        "tables.json": dataclasses.asdict(analyzer.language.tables),
        "steps.json": encode(steps, files),
    }
    members = {
        name: json.dumps(data, separators=(",", ":")).encode() for name, data in documents.items()
    } | files
    if sum(map(len, members.values())) > MAX_MODEL_BYTES:
        raise UsageError(f"The model is over {MAX_MODEL_BYTES >> 20} MB, the limit. Use fewer features.")
    with atomic_file(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, content in members.items():
            # ZipInfo's fixed date makes the same model the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, _packing(content))


def _packing(content: bytes) -> int:
    """Unpacking slows every start, so it must save at least half of the space. A sample tells if it does."""
    starts = range(0, len(content), max(len(content) // SAMPLE_BLOCKS, BLOCK_BYTES))
    sample = b"".join(content[start : start + BLOCK_BYTES] for start in starts)
    return zipfile.ZIP_DEFLATED if 2 * len(zlib.compress(sample)) < len(sample) else zipfile.ZIP_STORED


def read_about(path: Path) -> dict[str, Any]:
    """How the model was trained, without loading it."""
    with open_model(path) as file:
        return dict(file.manifest["about"])


@contextmanager
def open_model(path: Path) -> Iterator["ModelFile"]:
    """A failure inside the block counts as damage to the file."""
    try:
        file = watched(path).open("rb")
    except OSError as error:
        raise InputError(f"Can't open the model {path}: {error.strerror}.") from None
    try:
        with file, zipfile.ZipFile(file) as archive:
            yield ModelFile(path, archive)
    except UsageError as error:
        raise PluginError(f"{path} needs a plugin that is not installed. {error}") from error
    except TweetsentError:
        raise
    # The file may come from anywhere, so any other failure is reported as damage.
    except Exception as error:
        if isinstance(error, AttributeError) and isinstance(error.obj, Strategy):
            raise PluginError(f"{path}: {error}. {UNDERSCORE_RULE}. Rename it and train again.") from error
        raise InputError(
            f"{path} is damaged or is not a tweetsent model ({type(error).__name__}: {error}). "
            "Copy it or train it again."
        ) from error


class ModelFile:
    """An open model file. Its members' unpacked size, nested archives included, counts against the limit."""

    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self._path, self._archive, self._bytes_left = path, archive, MAX_MODEL_BYTES
        self.manifest = json.loads(self._read("manifest.json"))
        if self.manifest["format"] != FORMAT:
            raise ValueError(f"its format is '{self.manifest['format']}'")
        if self.manifest["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"{path} has model format {self.manifest['format_version']}, and this tweetsent reads up to "
                f"{FORMAT_VERSION}. Upgrade tweetsent."
            )

    def parts(self) -> ModelParts:
        manifest, tables = self.manifest, Tables.from_json(json.loads(self._read("tables.json")))
        for package, installed in versions(tables).items():
            if (trained_with := manifest["dependencies"][package]) != installed:
                log.warning(
                    "%s was trained with %s %s, but %s is installed. Its answers may differ.",
                    self._path, package, trained_with, installed,
                )  # fmt: skip
        steps = decode(json.loads(self._read("steps.json")), self._read)
        analyzer = Analyzer(Language(tables), steps["tokenizer"], steps["normalizers"], steps["scorer"])
        kind = SeveralLabels if manifest.get("several") else LabelSet
        labels = kind(manifest["labels"]) if manifest["format_version"] > 1 else LABELS
        return ModelParts(
            analyzer, steps["features"], steps["classifier"], manifest["about"], steps["overruled"], labels
        )

    def _read(self, name: str) -> bytes:
        size = self._archive.getinfo(name).file_size
        self._spend(size)
        with self._archive.open(name) as member:
            content = member.read(size)
        if zipfile.is_zipfile(io.BytesIO(content)) and not content.startswith(b"\x93NUMPY"):
            self._spend(sum(info.file_size for info in zipfile.ZipFile(io.BytesIO(content)).infolist()))
        return content

    def _spend(self, size: int) -> None:
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise InputError(f"{self._path} unpacks to more than {MAX_MODEL_BYTES >> 20} MB, the limit.")
