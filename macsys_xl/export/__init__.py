"""Record sheets, and files for other tools."""
