"""Counts each post for every entity that it names."""

from dataclasses import replace

from tweetsent_core.predictor import Predictor
from tweetsent_core.progress import log
from tweetsent_core.topics.entities import entities_of
from tweetsent_core.topics.feed import Feed


def attributed(feed: Feed, predictor: Predictor) -> Feed:
    """A post's cell gives its first entity. With one given entity and no cells, all posts are its own."""
    given, names = feed.entities.given, [target.name for target in feed.entities.targets()]
    if len(given) == 1 and not any(names):
        return replace(feed, entities=entities_of([given[0].name] * len(feed), given))
    if not given:
        return feed
    facts = list(zip(feed.ids, feed.texts, feed.authors, feed.times.tolist(), strict=True))
    # An export may already have a row for each entity of a post.
    own_rows, posts = set(zip(facts, names, strict=True)), list(range(len(feed)))
    for post, numbers in enumerate(predictor.named(feed.texts, given)):
        for name in (given[number].name for number in numbers):
            if not names[post]:
                names[post] = name
            elif (facts[post], name) not in own_rows:
                names.append(name)
                posts.append(post)
    entities = entities_of(names, given)
    for name in (target.name for target in given if target.name not in entities.names):
        log.warning("No post is about the entity '%s'.", name)
    return replace(
        feed,
        entities=entities,
        texts=[feed.texts[post] for post in posts],
        ids=[feed.ids[post] for post in posts],
        authors=[feed.authors[post] for post in posts],
        times=feed.times[posts],
        reposts=feed.reposts[posts],
        is_repost=feed.is_repost[posts],
        gold=feed.gold and feed.gold + [""] * (len(posts) - len(feed)),
        first_row=feed.first_row[posts],
    )
