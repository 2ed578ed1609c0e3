# Is the bootstrap distribution of May's mean ozone normal enough for a normal interval?
title: A bootstrap distribution
lineups:
  - name: bootstrap-normal
    dataset: data/ozone_bootstrap.csv
    nulls: {type: dist, column: mean, family: normal}
    plot: {type: qq, x: mean}
