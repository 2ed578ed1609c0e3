# Do the counts of warp breaks look like posterior predictive draws from a Poisson model?
title: A posterior predictive check
lineups:
  - name: predictive-density
    dataset: data/warpbreaks.csv
    nulls: {type: draws, column: breaks, dataset: data/warpbreaks_draws.csv}
    plot: {type: density, x: breaks}
