"""Where a results folder's pool is and how it is read, so that the run can be repeated."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tweetsent_core.errors import InputError
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.recipe.files import as_yaml, with_absolute_files

POOL = ".tweetsent-pool.yaml"


@dataclass(frozen=True)
class PoolSource:
    files: Sequence[str] = ()
    """Empty if the posts came from a pipe or from memory."""
    options: ReadOptions = DEFAULT_OPTIONS
    mapping: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(
        cls, paths: Sequence[str | Path], options: ReadOptions, mapping: Mapping[str, str] | None
    ) -> "PoolSource":
        is_lasting = all(str(path) != "-" and Path(path).is_file() for path in paths)
        return cls(
            [str(Path(path).resolve()) for path in paths] if is_lasting else [], options, mapping or {}
        )

    @classmethod
    def read(cls, folder: Path) -> "PoolSource":
        again = "Run tweetsent bootstrap on the pool's files, into this folder. Your labels will count."
        data = with_absolute_files(read_mapping(folder / POOL), folder) if (folder / POOL).exists() else {}
        if not data.get("files"):
            raise InputError(f"{folder} doesn't say which files its posts came from. {again}")
        if gone := [file for file in data["files"] if not Path(file).is_file()]:
            raise InputError(f"The pool is no longer at {gone[0]}. {again}")
        rejects = Path(data["rejects_file"]) if "rejects_file" in data else None
        return cls(data["files"], ReadOptions(**data["options"], rejects=rejects), data["labels"])

    @staticmethod
    def mapping_in(folder: Path) -> Mapping[str, str]:
        """What `--labels` said, which holds for the folder's sheets too."""
        return dict(read_mapping(folder / POOL).get("labels", {})) if (folder / POOL).exists() else {}

    def write(self, staging: Path, folder: Path) -> None:
        """Files are named as the folder's recipe names them."""
        options = {name: value for name, value in asdict(self.options).items() if value is not None}
        data = {"files": list(self.files), "options": options, "labels": dict(self.mapping)}
        if rejects := options.pop("rejects", None):
            data["rejects_file"] = str(Path(rejects).resolve())
        (staging / POOL).write_text(as_yaml(data, folder), encoding="utf-8")


NO_FILES = PoolSource()
