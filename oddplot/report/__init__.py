"""An experiment's report: values in, one HTML page out."""
