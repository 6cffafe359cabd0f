"""The `spelling` normalizer and its rankers."""
