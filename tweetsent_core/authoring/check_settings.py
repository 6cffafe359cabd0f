"""Finds the faults in a pack's pack.yaml."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tweetsent_core.authoring.draft import pack_recipe
from tweetsent_core.errors import TweetsentError, choices
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.labels import LABELS
from tweetsent_core.language import AUTO
from tweetsent_core.packs.dependencies import wordfreq_codes
from tweetsent_core.packs.folder import Fault, PackSettings
from tweetsent_core.packs.tables import upgraded
from tweetsent_core.params import build_fields
from tweetsent_core.registry import registry

CODE = re.compile(r"[a-z][a-z0-9]{1,15}(?:[-_][A-Za-z0-9]{1,15}){0,3}")
CODE_RULE = f"a code is two or more lower-case letters or digits, with an optional -region, and not '{AUTO}'"


def is_code(code: str) -> bool:
    return bool(CODE.fullmatch(code)) and code != AUTO


def settings_faults(folder: Path) -> list[Fault]:
    file = folder / "pack.yaml"
    try:
        data = upgraded(read_mapping(file))
    except TweetsentError as error:
        message = str(error).removeprefix(str(file))
        line = re.search(r"(?:^:|, line )(\d+)", message)
        return [Fault(file, int(line[1]) if line else 1, re.sub(r"^(:\d+:)? ", "", message))]
    text = file.read_text(encoding="utf-8", errors="replace").split("\n")
    problems = list(_shape_problems(data)) or list(_value_problems(PackSettings(**data), folder))
    faults = [Fault(file, _line_of(path, text), message) for path, message in problems]
    if not is_code(folder.name):
        faults.append(Fault(file, 1, f"the folder's name, '{folder.name}', is the pack's code: {CODE_RULE}"))
    return faults


def _shape_problems(data: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in data.items():
        try:
            build_fields(PackSettings, {key: value}, "")
        except TweetsentError as error:
            yield key, str(error)


def _value_problems(settings: PackSettings, folder: Path) -> Iterator[tuple[str, str]]:
    counted, installed = wordfreq_codes(), registry().names("language")
    named = {"wordfreq": [settings.wordfreq] if settings.wordfreq else [], "stands_for": settings.stands_for}
    named["stands_for_distant"] = settings.stands_for_distant
    for key, codes in named.items():
        for code in codes:
            if code not in counted:
                yield key, f"wordfreq has no language '{code}'. {choices(str(code), counted)}"
    for guest in settings.mixes_in:
        if guest == folder.name:
            yield "mixes_in", "a pack can't mix itself in"
        elif guest not in installed:
            yield "mixes_in", f"no pack '{guest}' is installed. {choices(str(guest), installed)}"
    for label, spellings in settings.labels.items():
        if label not in LABELS:
            yield f"labels.{label}", f"'{label}' is not a class. {choices(label, LABELS)}"
        elif not (isinstance(spellings, list) and all(type(s) in (str, int) for s in spellings)):
            yield f"labels.{label}", f"'{label}' must be a list of words, not {spellings!r}"
    try:
        pack_recipe(folder)
    except TweetsentError as error:
        yield f"recipe.{str(error).partition(':')[0]}", f"recipe: {error}"


def _line_of(path: str, text: list[str]) -> int:
    """The line of a dotted key, or of as much of it as can be found."""
    found = 0
    for depth, key in enumerate(path.split(".")):
        written = re.compile((r"(?:^|[\s{,])" if depth else "^") + re.escape(key) + r"\s*:")
        found = next((i for i in range(found, len(text)) if written.search(text[i])), found)
    return found + 1
