"""One file a command. Each has a function `command`, and imports the library only when that runs."""
