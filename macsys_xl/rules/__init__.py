"""The game, one noun a file. No I/O."""
