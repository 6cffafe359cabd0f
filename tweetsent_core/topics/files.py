"""Takes what the monitor needs from the columns of files."""

from tweetsent_core.errors import UsageError, choices
from tweetsent_core.io.arrays import filled_text
from tweetsent_core.io.posts import PostBatch
from tweetsent_core.io.roles import candidates
from tweetsent_core.packs.spellings import installed_spellings
from tweetsent_core.text.identity import cells_in_role
from tweetsent_core.text.mentions import TargetNames
from tweetsent_core.topics.feed import Feed, make_feed


def feed_of(posts: PostBatch, aliases: TargetNames, gold_column: str | None, timezone: str | None) -> Feed:
    entities, authors, reposts = map(posts.column, ("entity", "author", "reposts"))
    gold = None if gold_column is None else _gold(posts, gold_column)
    ids = cells_in_role(posts, "id")
    return make_feed(posts.texts, ids, entities, aliases, authors, None, reposts, gold, timezone, posts)


def _gold(posts: PostBatch, wanted: str) -> list[str]:
    names = posts.table.column_names
    found = candidates("label", names, installed_spellings(), wanted)
    if len(found) != 1:
        raise UsageError(
            f"There is no column '{wanted}', which --gold-column names. {choices(wanted, names)}"
        )
    return list(filled_text(posts.table[found[0]]).to_pylist())
