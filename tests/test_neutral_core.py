"""The core names no language, and leaves the process as it found it."""

import re
import subprocess
import sys
from pathlib import Path

import tweetsent_core
from tweetsent_core.io.options import MONTHS
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.packs.folder import RESOURCES, read_settings, read_spellings

PACKS = [file.parent for file in RESOURCES.glob("*/pack.yaml") if file.parent.name != ANY_LANGUAGE]
# The source is itself written in English, and `id` is also a column's role.
SOURCE_LANGUAGE, ROLE = "en", "id"
# The example that ends a docstring is a user's code, which has to name a language.
EXAMPLE = re.compile(r'Example:\n +>>> .*?"""', re.DOTALL)


def words_of(pack):
    settings = read_settings(pack)
    yield from (settings.name, *settings.borrows)
    for meaning, words in read_spellings(pack):
        if pack.name != SOURCE_LANGUAGE or meaning in (*MONTHS, "weekday", "deleted_message"):
            yield from (word for word in words if len(word) > 3)
    if pack.name != SOURCE_LANGUAGE:
        yield from (word for words in settings.labels.values() for word in words if len(word) > 3)


def test_the_core_has_no_word_or_code_of_a_language():
    words = "|".join(re.escape(word) for pack in PACKS for word in words_of(pack))
    codes = "|".join(pack.name for pack in PACKS if pack.name != ROLE)
    named = re.compile(rf"""\b(?:{words})\b|["'](?:{codes})["']|--lang (?:{codes}|{ROLE})\b""", re.IGNORECASE)
    found = {
        (file.name, word.lower())
        for file in Path(tweetsent_core.__file__).parent.rglob("*.py")
        for word in named.findall(EXAMPLE.sub("", file.read_text(encoding="utf-8")))
    }
    # The first release's packs had a key of this name.
    assert found == {("tables.py", "vader")}


def test_a_command_leaves_the_settings_of_the_process_alone(tmp_path):
    (tmp_path / "in.csv").write_text("text\ngood\n")
    code = """
import csv, gc, logging, os, sys
from tweetsent_core.cli.main import main
def state():
    log = logging.getLogger("tweetsent")
    return gc.get_threshold(), gc.get_freeze_count(), dict(os.environ), csv.field_size_limit(), log.level
before, sys.argv = state(), "tweetsent predict in.csv --lang en --model rules -o out.csv".split()
try:
    main()
finally:
    assert state() == before
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert "positive" in (tmp_path / "out.csv").read_text().splitlines()[1]
