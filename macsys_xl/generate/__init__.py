"""From archetypes to legal NPCs."""
