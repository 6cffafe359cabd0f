# Where the platforms and their export tools keep posts in JSON.

# Keys that usually hold a page of posts, and those beside it that never do.
page_keys: [data, statuses, feed, posts, tweets, orderedItems, results, items, records, messages, reviews, ratings]
page_extras: [includes, matching_rules, errors, meta, __twarc]
# Keys that wrap one post: three files of the X archive, and a Bluesky feed.
wrapper_keys: [tweet, noteTweet, like, post]

# Records in which the words to score are not simply one of the fields. The first shape that fits is taken.
#   marks: the record has all the paths of one of these
#   paths: the first that holds anything is the text. Each is tried under each of `prefixes` in turn
#   read:  how the text is written. With `together`, it is all the paths, less any value in `not_text`
#   columns: more columns, each with its path inside a list
#   meta:  each byte of UTF-8 is written as a character
shapes:
  Mastodon:
    marks: [[account.acct], [account.id], [account.username]]
    paths: [reblog.content, content]
    read: html
  Mastodon archive:
    marks: [[actor, object]]
    paths: [object.content]
    read: html
  Twitter:
    marks: [
      [id_str], [full_text], [extended_tweet], [retweeted_status],  # API v1.1 and the X archive
      [edit_history_tweet_ids], [public_metrics], [referenced_tweets], [note_tweet],  # API v2
      [rawContent], [renderedContent], [retweetedTweet],  # snscrape
    ]
    prefixes: [retweeted_status., retweetedTweet., referenced_tweets.retweeted., ""]
    paths: [note_tweet.text, extended_tweet.full_text, full_text, rawContent, text, content]
    read: tweet
  X's web app, as Zeeschuimer saves it:
    marks: [[data.legacy.full_text]]
    prefixes: [data.legacy.retweeted_status_result.result., data.]
    paths: [note_tweet.note_tweet_results.result.text, legacy.full_text]
    read: tweet
  Google Places:
    marks: [[authorAttribution]]
    paths: [originalText.text, text.text]
    read: plain
  Reddit submission:
    marks: [[title, selftext]]
    paths: [title, selftext]
    read: together
    not_text: ["[deleted]", "[removed]"]
  Telegram:
    marks: [[date, text, type]]
    paths: [text]
    read: pieces
  Facebook:
    marks: [[timestamp, data]]
    paths: [data.post, data.comment.comment, attachments.data.media.description]
    read: plain
    columns: {author: data.comment.author}
    meta: true
  Messenger and Instagram messages:
    marks: [[sender_name, timestamp_ms]]
    meta: true
  Instagram comments:
    marks: [[string_map_data]]
    paths: [string_map_data.Comment.value]
    read: plain
    meta: true
  Instagram posts, reels and stories:
    marks: [[media.creation_timestamp], [uri, creation_timestamp]]
    paths: [title, media.title]
    read: plain
    columns: {creation_timestamp: media.creation_timestamp}
    meta: true
