"""The tokens of a language's commonest written *forms*, worked out once by a chain and kept as arrays.

A form that the table lacks goes through the same chain, so the table changes the speed and never an answer.
"""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from tweetsent_core.arrays import Ints, KeyIndex, ranges, word_keys
from tweetsent_core.io.compiled import Arrays, Compiled
from tweetsent_core.language import Language
from tweetsent_core.packs.dictionary import versions, without_accents
from tweetsent_core.packs.folder import RESOURCES
from tweetsent_core.text.tokens import ChunkStep, Flag, Word
from tweetsent_core.text.vocabulary import RESERVED

# The shipped models' tables. tools/compile_forms.py writes them.
SHIPPED_FORMS = RESOURCES / "compiled"
# The core's part in making tokens, beside the code that every compiled table depends on.
ENGINE = ("language.py", "text/chain.py", "text/coder.py", "text/forms.py", "text/tokens.py")
Coded = tuple[Ints, Ints]
"""The codes of some items end to end, and how many each item has. A *code* is a word's number and flags."""


class FormTable:
    """Its codes number the table's own `words`."""

    def __init__(self, arrays: Arrays) -> None:
        self._index, self._codes = KeyIndex(arrays["keys"]), arrays["codes"]
        # The last is for a missing form.
        self._lengths = np.append(arrays["lengths"], 0)
        self._starts = self._lengths.cumsum() - self._lengths
        self.words = arrays["words"].tobytes().decode().split("\n")
        """Each one's text, base and kind, with tabs between them."""

    def __call__(self, forms: Sequence[str]) -> tuple[Coded, Ints]:
        """The forms' codes, and the places of the forms that are missing."""
        rows = self._index(word_keys(forms))
        lengths = self._lengths.take(rows)
        codes = self._codes.take(ranges(self._starts.take(rows), lengths))
        return (codes, lengths), (rows == len(self._lengths) - 1).nonzero()[0]


def forms_file(language: Language, steps: Sequence[ChunkStep]) -> Compiled | None:
    """Where these steps' table is kept. There is none if any step doesn't allow it, or has no file."""
    files = [getattr(sys.modules.get(type(step).__module__), "__file__", None) for step in steps]
    if not (all(files) and all(step.compiles for step in steps)):
        return None
    folders = dict.fromkeys(Path(file).parent for file in filter(None, files))
    code = [Path(__file__).parents[1] / name for name in ENGINE]
    code += [file for folder in folders for file in sorted(folder.glob("*.py"))]
    settings = [[type(step).__qualname__, step.get_params(deep=False)] for step in steps]
    tables = json.dumps(language.tables, default=vars)
    return Compiled(
        f"forms-{re.sub(r'[^a-z]', '', language.code)[:20]}",
        [*code, tables, repr([settings, versions(language.tables)])],
    )


def forms_of(words: Iterable[str], language: Language) -> list[str]:
    """The usual ways to write these words and the pack's slang, in the order of their keys."""
    typed = {spelling for word in (*words, *language.slang) for spelling in (word, without_accents(word))}
    forms = list({case(word) for word in typed if word.split() == [word] for case in (str, str.capitalize)})
    return [forms[place] for place in word_keys(forms).argsort().tolist()]


def form_arrays(forms: Sequence[str], coded: Coded, words: Sequence[Word]) -> Arrays:
    """What a `FormTable` is made from. Handles and links are left out, since some callers keep their text."""
    codes, lengths = coded
    is_kept = np.ones(len(forms), bool)
    is_kept[np.arange(len(forms)).repeat(lengths)[codes >> Flag.BITS < len(RESERVED)]] = False
    lines = "\n".join(f"{text}\t{base}\t{kind}" for text, base, kind in words)
    return {
        "keys": word_keys(forms)[is_kept],
        "codes": codes[is_kept.repeat(lengths)].astype(np.int32),
        "lengths": lengths[is_kept].astype(np.int16),
        "words": np.frombuffer(lines.encode(), np.uint8),
    }
