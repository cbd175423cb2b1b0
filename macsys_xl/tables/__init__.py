"""From cells to typed, validated tables."""
