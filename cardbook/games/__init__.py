"""The terminal side of the games. Their rules are in `cardgames`."""
