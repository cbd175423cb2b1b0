"""Cells in and out of workbooks. Nothing here knows the game."""
