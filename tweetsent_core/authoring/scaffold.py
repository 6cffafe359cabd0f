"""The files of a new pack: a package with tests, or only the folder of tables."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path
from runpy import run_path

from jinja2 import Environment, PackageLoader, StrictUndefined

from tweetsent_core.authoring.check import CODE_RULE, is_code
from tweetsent_core.authoring.usage import Usage
from tweetsent_core.errors import UsageError, choices
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.packs.dictionary import package_folder, wordfreq_codes
from tweetsent_core.packs.folder import REMOVED_FILE, RESOURCES
from tweetsent_core.progress import log
from tweetsent_core.recipe import load_recipe
from tweetsent_core.registry import registry

HEADINGS = RESOURCES / "authoring" / "headings.yaml"
REMOVED_HEADING = (
    "# A term of the {} pack that does not apply here, or the first column of one of its rules.\n"
)
ELIDED = re.compile(r"(\w+)'(\w*)")
FEWEST_ELIDED = 3


def check_names(code: str, name: str | None, extends: str | None) -> None:
    if not is_code(code):
        raise UsageError(f"'{code}' can't name a pack: {CODE_RULE}.")
    if code in registry().names("language"):
        source = registry().entry("language", code).source
        raise UsageError(
            f"The pack '{code}' is already offered by {source}. Add words to it with --words, "
            f"or choose a code such as {code}-mine, with --extends {code}."
        )
    parents = [other for other in registry().names("language") if other != ANY_LANGUAGE]
    if extends is not None and extends not in parents:
        raise UsageError(f"--extends takes an installed pack with word lists. {choices(extends, parents)}")
    if name is not None and not (name.strip() and name.isprintable()):
        raise UsageError(f"--name takes the language's name on one line, not {name!r}.")


def language_of(code: str) -> str:
    """The code without its region."""
    return re.split("[-_]", code)[0]


def write_skeleton(
    root: Path,
    code: str,
    name: str | None,
    data_only: bool,
    posts: Iterable[object] | None,
    elision: bool,
    extends: str | None,
) -> Path:
    """Writes a pack with empty tables, and returns their folder as seen from `root`."""
    project, module = f"tweetsent-{code}", "tweetsent_" + code.replace("-", "_").lower()
    wordfreq = language_of(code) if language_of(code) in wordfreq_codes() else None
    tables = Path() if data_only else Path("src", module, code)
    files = {tables / f"{table}.tsv": f"# {heading}\n" for table, heading in read_mapping(HEADINGS).items()}
    files[tables / "words.tsv"] += "" if wordfreq or (extends and not posts) else _word_rows(code, posts)
    if extends:
        files[tables / REMOVED_FILE] = REMOVED_HEADING.format(extends)
    templates = {tables / "pack.yaml": "pack.yaml"}
    if not data_only:
        templates |= {
            Path("pyproject.toml"): "pyproject.toml",
            Path("README.md"): "README.md",
            Path("src", module, "__init__.py"): "hook.py",
            Path("tests", f"test_{module}.py"): "test_pack.py",
        }
    values = {"code": code, "name": name or code, "project": project, "module": module, "wordfreq": wordfreq}
    for path, template in templates.items():
        files[path] = _rendered(template, values | {"elision": elision, "extends": extends})
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(content, encoding="utf-8", newline="\n")
    return tables


def _word_rows(code: str, posts: Iterable[object] | None) -> str:
    rows = ""
    if posts is not None:
        steps = {"normalize.order": ["unicode", "lowercase"]}
        usage = Usage(load_recipe("rules", ANY_LANGUAGE, steps).analyzer, posts)
        rows = "".join(
            f"{w}\t{usage.uses_of(w)}\n" for w in usage.commonest(1) if w not in usage.private_words
        )
    if not rows:
        log.warning(
            "wordfreq lacks '%s', so words.tsv is empty. Language detection and spelling repairs need it: "
            "fill it in, or start again with a --pool of thousands of posts.",
            code,
        )
    return rows


def _rendered(template: str, values: Mapping[str, object]) -> str:
    environment = Environment(
        loader=PackageLoader("tweetsent_core.authoring"),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    # A JSON string is also a TOML string and a YAML one.
    environment.filters["quoted"] = lambda text: json.dumps(text, ensure_ascii=False)
    return environment.get_template(f"{template}.jinja").render(values)


def spacy_stop_words(language: str) -> list[str]:
    """Empty, with a notice, if spaCy or its list is missing."""
    if find_spec("spacy") is None:
        log.warning(
            "spaCy is not installed, so stopwords.tsv is empty and elision is not detected. "
            "For both, run `pip install spacy` and start again."
        )
        return []
    # Importing spaCy takes seconds, and the list's file needs nothing of it.
    file = package_folder("spacy") / "lang" / language / "stop_words.py"
    if not file.exists():
        log.warning("spaCy has no stop words for '%s', so stopwords.tsv is empty.", language)
        return []
    return sorted({word.replace("’", "'") for word in run_path(str(file))["STOP_WORDS"]})


def shows_elision(stop_words: Collection[str]) -> bool:
    """Whether several end in an apostrophe, or have another stop word after one."""
    parts = filter(None, map(ELIDED.fullmatch, stop_words))
    return sum(not part[2] or (len(part[2]) > 1 and part[2] in stop_words) for part in parts) >= FEWEST_ELIDED
