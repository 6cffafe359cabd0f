"""The tokens of a language's commonest written *forms*, worked out once by a chain and kept as arrays.

A form that the table lacks goes through the same chain, so the table changes the speed and never an answer.
"""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import compress, pairwise
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from tweetsent_core.arrays import Ints, KeyIndex, distinct, ranges, word_keys
from tweetsent_core.io.compiled import Arrays, Compiled
from tweetsent_core.language import Language
from tweetsent_core.packs.dictionary import versions, without_accents
from tweetsent_core.packs.folder import RESOURCES
from tweetsent_core.text.tokens import ChunkStep, Flag, Word
from tweetsent_core.text.vocabulary import RESERVED, Vocabulary

# The tables of the shipped models and of the built-in packs' rules. tools/compile_forms.py writes them.
SHIPPED_FORMS = RESOURCES / "compiled"
# The core's part in making tokens, beside the code that every compiled table depends on.
ENGINE = ("language.py", "text/chain.py", "text/coder.py", "text/forms.py", "text/tokens.py")


class FormTable:
    """Gives forms the codes that a `Coder` would: four bytes for each token, with its word and its flags."""

    def __init__(self, arrays: Arrays) -> None:
        self._index, self._codes = KeyIndex(arrays["keys"]), arrays["codes"]
        self._lengths = arrays["lengths"]
        self._starts = self._lengths.cumsum() - self._lengths
        # The stored codes number these lines. Each has a word's text, base and kind.
        self._words = arrays["words"].tobytes().decode().split("\n")
        self._numbers: WeakKeyDictionary[Vocabulary, Ints] = WeakKeyDictionary()

    def __call__(self, forms: Sequence[str], vocabulary: Vocabulary) -> dict[str, bytes]:
        """The codes of those forms that the table has."""
        rows = self._index(word_keys(forms))
        rows = rows[is_listed := rows < len(self._lengths)]
        lengths = self._lengths.take(rows)
        stored = self._codes.take(ranges(self._starts.take(rows), lengths))
        numbers = self._numbers_in(vocabulary, stored >> Flag.BITS)
        codes = (numbers << Flag.BITS | stored & Flag.MASK).astype("<i4").tobytes()
        runs = [codes[start:end] for start, end in pairwise([0, *(4 * lengths.cumsum()).tolist()])]
        return dict(zip(compress(forms, is_listed.tolist()), runs, strict=True))

    def _numbers_in(self, vocabulary: Vocabulary, lines: Ints) -> Ints:
        """Only the words that posts use enter the vocabulary."""
        if (numbers := self._numbers.get(vocabulary)) is None:
            numbers = self._numbers[vocabulary] = np.zeros(len(self._words), np.int32)
        new = distinct(lines[numbers.take(lines) == 0])
        words = [self._words[line].split("\t") for line in new.tolist()]
        numbers[new] = [vocabulary.number(text, base, int(kind)) for text, base, kind in words]
        return numbers.take(lines)


def forms_file(language: Language, steps: Sequence[ChunkStep]) -> Compiled | None:
    """Where these steps' table is kept, if they may have one."""
    code = dict.fromkeys(Path(__file__).parents[1] / name for name in ENGINE)
    for step in steps:
        if not (step.compiles and (files := _code_of(step))):
            return None
        code |= dict.fromkeys(files)
    settings = [[type(step).__qualname__, step.get_params(deep=False)] for step in steps]
    # The lexicon also has the terms that the tables only borrow.
    tables = json.dumps([language.tables, language.table("lexicon"), versions(language.tables)], default=vars)
    # A model file may give its language any code.
    name = "forms-" + re.sub("[^a-z]", "", language.code)[:20]
    return Compiled(name, [*code, tables, repr(settings)])


def _code_of(step: ChunkStep) -> list[Path]:
    """The Python files in and below its folder, or none if they may not hold the code that is running."""
    module = sys.modules.get(type(step).__module__)
    own = Path(getattr(module, "__file__", None) or "")
    # Below a module that is in no package lie other people's packages.
    pattern = "**/*.py" if getattr(module, "__package__", None) else "*.py"
    files = sorted(filter(Path.is_file, own.parent.glob(pattern)))
    return files if own in files and all(file.stat().st_mtime <= step.defined_at for file in files) else []


def forms_of(words: Iterable[str], language: Language) -> list[str]:
    """The usual ways to write these words and the pack's slang, in the order of their keys."""
    typed = {spelling for word in (*words, *language.slang) for spelling in (word, without_accents(word))}
    forms = list({case(word) for word in typed if word.split() == [word] for case in (str, str.capitalize)})
    return [forms[place] for place in word_keys(forms).argsort().tolist()]


def form_arrays(forms: Sequence[str], coded: Sequence[bytes], words: Sequence[Word]) -> Arrays:
    """What a `FormTable` is made from. Handles and links are left out, since some callers keep their text."""
    codes, lengths = np.frombuffer(b"".join(coded), "<i4"), np.fromiter(map(len, coded), np.int32) // 4
    is_kept = np.ones(len(forms), bool)
    is_kept[np.arange(len(forms)).repeat(lengths)[codes >> Flag.BITS < len(RESERVED)]] = False
    lines = "\n".join(f"{text}\t{base}\t{kind}" for text, base, kind in words)
    return {
        "keys": word_keys(forms)[is_kept],
        "codes": codes[is_kept.repeat(lengths)],
        "lengths": lengths[is_kept],
        "words": np.frombuffer(lines.encode(), np.uint8),
    }
