"""From observers' choices to p-values and models."""
