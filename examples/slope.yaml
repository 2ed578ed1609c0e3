# Does ozone rise with sunlight? Days that lack either value are left out.
title: Ozone and sunlight
lineups:
  - name: ozone-slope
    dataset: data/airquality.csv
    nulls: {type: permute, column: Ozone}
    plot: {type: scatter, x: Solar.R, y: Ozone, log_y: true, trend: line}
