"""Spots a survey answer that says nothing. Word by word, "no comment" and "nothing" look like complaints."""

from dataclasses import dataclass

import numpy as np

from tweetsent.plugin import UNLISTED, Batch, Kind, Language, PerWord, PostNormalizer, RewritePosts, Word

NON_ANSWER = Word("<non-answer>", "", Kind.MENTION)
MOST_TOKENS = 14


@dataclass
class NonAnswers(PostNormalizer):
    """Puts one stand-in for a post that holds only what `non_answers.tsv` lists."""

    def prepare_posts(self, language: Language) -> RewritePosts:
        table: dict[str, str] = language.table("non_answers")
        terms = {tuple(term.split()): role != "filler" for term, role in table.items()}
        listed = {word for term in terms for word in term}
        says_more = PerWord.each(
            lambda w: w.text not in listed and w.kind not in (Kind.PUNCTUATION, Kind.END), bool
        )

        def is_non_answer(words: tuple[str, ...]) -> bool:
            # For each start that listed terms lead up to: whether one of them was more than a filler.
            reached = {0: False}
            for end in range(1, len(words) + 1):
                for start in [start for start in reached if words[start:end] in terms]:
                    reached[end] = reached.get(end, False) or reached[start] or terms[words[start:end]]
            return reached.get(len(words), False)

        def replace(batch: Batch) -> Batch:
            is_bare = ~np.logical_or.reduceat(batch.per_token(says_more), batch.starts)
            posts = [
                post
                for post in is_bare.nonzero()[0].tolist()
                if batch.ends[post] - batch.starts[post] <= MOST_TOKENS
                # "No!" is a protest, and "Nothing yet?" a reminder.
                and {"!", "?"}.isdisjoint(batch.texts[post])
                and is_non_answer(tuple(w.text for w in batch.words(post) if w.kind != Kind.PUNCTUATION))
            ]
            if not posts:
                return batch
            stand_in = batch.vocabulary.number(*NON_ANSWER)
            return batch.replacing(batch.starts[posts], batch.ends[posts], stand_in, UNLISTED)

        return replace if table else lambda batch: batch
