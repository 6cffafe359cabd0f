# Where the platforms and their export tools keep posts in JSON.

# Keys that hold a page of posts, and those that may stand beside `data`.
page_keys: [data, statuses, feed, posts, tweets, orderedItems, results, items, records, messages, comments_v2]
page_extras: [includes, matching_rules, errors, meta, __twarc]
# Keys that wrap one post: three files of the X archive, and a Bluesky feed.
wrapper_keys: [tweet, noteTweet, like, post]

# Records in which the words to score are not simply one of the fields. The first shape that fits is taken.
#   marks: the record has all the paths of one of these
#   paths: the first that holds anything is the text. Each is tried under each of `prefixes` in turn
#   read:  how the text is written. With `together`, it is all the paths, less any value in `not_text`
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
    paths: [data.post, data.comment.comment]
    read: plain
  Instagram:
    marks: [[string_map_data]]
    paths: [string_map_data.Comment.value]
    read: plain
