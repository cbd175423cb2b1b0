"""The built-in rule tables and the example rosters, as CSV."""
