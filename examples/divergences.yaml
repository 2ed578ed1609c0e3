# Are a sampler's divergences scattered at random, or do they gather in one region?
title: Divergences in a funnel
lineups:
  - name: funnel-divergences
    dataset: data/funnel.csv
    nulls: {type: permute, column: divergent}
    plot: {type: scatter, x: theta, y: log_tau, color: divergent}
