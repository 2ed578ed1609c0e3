"""Visual inference with lineups."""
