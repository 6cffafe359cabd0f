"""Tools for the author of a language pack: scaffolds, checks and suggestions."""
