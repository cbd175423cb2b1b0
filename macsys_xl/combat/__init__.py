"""Rolls, bursts, damage, duels and the weapon table report."""
