PLUGINS = [
    ("expander", "none", "none:NoExpansion"),
    ("expander", "em", "published:PublishedEm"),
    ("expander", "steady_em", "steady:SteadyEm"),
    ("expander", "close_calls", "close_calls:CloseCalls"),
    ("expander", "adapt", "adapt:Adapt"),
    ("expander", "spread", "spread:Spread"),
]
