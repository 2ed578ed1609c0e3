"""The researcher API. Every route needs a key."""
