"""The kinds of lineup that a definition can hold, and how each becomes an image."""
