"""One declaration per sheet, as TOML."""
