"""Templates of record sheets, exports and the Excel launcher."""
