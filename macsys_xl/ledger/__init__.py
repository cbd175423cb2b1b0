"""Puts the tables through the rules: the joins and sums that the rule files are spared."""
