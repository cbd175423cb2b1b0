"""Comparing, merging and distributing workbooks."""
