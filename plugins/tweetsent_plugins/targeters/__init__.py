"""Targeters, which turn a model toward one name in a post."""
