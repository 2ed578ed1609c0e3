"""The report on an experiment, as one HTML page."""
