"""Language packs as data: reading them, looking words up in them, and adding a user's words."""
