"""What an experiment shows beyond each lineup's p-value. `summary.fit_models` computes it all."""
