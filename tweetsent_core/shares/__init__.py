"""Each label's share of the posts, how sure it is, and how two groups differ."""
