"""Keeping results current: in an open workbook, or on each save."""
