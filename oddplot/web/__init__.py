"""What the two services have in common."""
