# Are a linear model's predictions of ozone calibrated? If so, the transform is uniform.
title: A probability integral transform
lineups:
  - name: pit-uniform
    dataset: data/ozone_pit.csv
    nulls: {type: dist, column: pit, family: uniform, params: {min: 0, max: 1}}
    plot: {type: histogram, x: pit, bins: 6}
