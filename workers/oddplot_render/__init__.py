"""The render worker: draws lineups and stores their images."""
