"""Has a large model write a draft's small tables and review its lexicon. No post is sent, only words."""

from collections import Counter
from collections.abc import Callable, Sequence

from tweetsent_core.authoring.probe import FACTORS, PROBES, Entry
from tweetsent_core.codebook import Codebook
from tweetsent_core.errors import TweetsentError
from tweetsent_core.llm.asking import LargeModel
from tweetsent_core.packs.tables import GROUPS_OF_PEOPLE, MAX_SCORE
from tweetsent_core.progress import log

QUESTIONS = PROBES["questions"]
WORDS_PER_QUESTION, MOST_TERMS, LONGEST_PHRASE = 40, 100, 4
SCORES = {form: n for n in range(-MAX_SCORE, MAX_SCORE + 1) for form in (f"{n}", f"{n:+}")}
BY_LARGE_MODEL = "the large model"


class Reviewer:
    """`is_word` tells whether the language has a word. A reply's other words never enter a table."""

    def __init__(self, llm: LargeModel, language: str, is_word: Callable[[str], bool]) -> None:
        self._llm, self._language, self._is_word = llm, language, is_word
        self._counts = Counter[str]()

    def written(self) -> list[Entry]:
        """The rows of the small tables. A list that is mostly unusable gives none."""
        wanted = QUESTIONS["tables"]
        self._llm.announce()
        entries: dict[str, Entry] = {}
        for name, reply in zip(wanted, self._ask("write", list(wanted.values())), strict=True):
            terms = [" ".join(term.lower().replace("’", "'").split()) for term in reply[:MOST_TERMS]]
            usable = [term for term in terms if self._is_term(term)]
            usable = usable if 2 * len(usable) > len(terms) else []
            self._counts.update({"unusable terms": len(terms) - len(usable), "unwritten lists": not usable})
            row = ("people", (name,)) if name in GROUPS_OF_PEOPLE else (name, ())
            cells = (FACTORS[name],) if name in FACTORS else row[1]
            entries = {
                term: Entry(row[0], term, cells, f"from {BY_LARGE_MODEL}") for term in usable
            } | entries
        return list(entries.values())

    def reviewed(self, draft: Sequence[Entry], written: Sequence[Entry]) -> list[Entry]:
        """A written table replaces the draft's, but people are added. `draft` has the most used first."""
        replaced = {entry.table for entry in written} - {"people"}
        # The draft has seen in the pool on which side of a sentiment word a term stands.
        drafted = {entry[:2]: entry.cells for entry in draft if entry.table in replaced}
        written = [entry._replace(cells=drafted.get(entry[:2], entry.cells)) for entry in written]
        taken = {entry.term for entry in written}
        kept = [entry for entry in draft if entry.table not in replaced and entry.term not in taken]
        verdicts = self._verdicts([entry.term for entry in kept if entry.table == "lexicon"])
        judged = [self._judged(e, verdicts.get(e.term, "")) if e.table == "lexicon" else e for e in kept]
        self._llm.report()
        log.info("The review: %s.", ", ".join(f"{n:,} {what}" for what, n in self._counts.items() if n))
        return [*written, *filter(None, judged)]

    def _verdicts(self, words: list[str]) -> dict[str, str]:
        parts = [words[at : at + WORDS_PER_QUESTION] for at in range(0, len(words), WORDS_PER_QUESTION)]
        try:
            replies = self._ask("review", ["\n".join(part) for part in parts])
        except TweetsentError as error:
            log.warning("The lexicon stays as drafted. %s", error)
            return {}
        pairs = (line.lower().partition("=") for reply in replies for line in reply)
        return {word.strip(): verdict.strip() for word, _, verdict in pairs}

    def _judged(self, entry: Entry, verdict: str) -> Entry | None:
        evidence = f"{entry.evidence}; {BY_LARGE_MODEL} says {verdict}"
        if verdict in GROUPS_OF_PEOPLE:
            outcome, judged = "moved to people", Entry("people", entry.term, (verdict,), evidence)
        elif verdict not in SCORES:
            outcome, judged = "left as drafted, with no usable reply", entry
        elif score := SCORES[verdict]:
            outcome, judged = "scored", Entry("lexicon", entry.term, (str(score),), evidence)
        else:
            outcome, judged = "removed", None
        self._counts[f"words {outcome}"] += 1
        return judged

    def _ask(self, question: str, messages: list[str]) -> list[list[str]]:
        codebook = Codebook(QUESTIONS[question].format(self._language), {}, several=True)
        return [list(reply or ()) for reply in self._llm.ask(messages, codebook)]

    def _is_term(self, term: str) -> bool:
        return 0 < len(words := term.split()) <= LONGEST_PHRASE and all(map(self._is_word, words))
