"""Offers the hashtag seeder to tweetsent."""

from collections.abc import Iterator

from tweetsent.plugin import Plugin, hookimpl


@hookimpl
def tweetsent_plugins() -> Iterator[Plugin]:
    yield Plugin("seeder", "hashtags", "tweetsent_hashtag_seeder.seeder:HashtagSeeder")
