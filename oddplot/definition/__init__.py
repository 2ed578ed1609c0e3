"""What a researcher writes to describe an experiment."""
