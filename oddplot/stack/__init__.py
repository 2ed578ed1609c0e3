"""Running oddplot's parts as processes: one of them in a container, or all on one machine."""
