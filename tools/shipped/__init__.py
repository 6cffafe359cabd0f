"""Rebuilds the shipped models. docs/model-card.md says what they may learn from."""
