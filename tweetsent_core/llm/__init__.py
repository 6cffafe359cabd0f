"""Asking a large model, or any other costly source of labels, about a few posts."""
