# The tables come from R's datasets package.
title: Cherry trees, orange trees and teeth
lineups:
  - name: trees-residuals
    dataset: trees.csv
    nulls: {type: lm, formula: Volume ~ Girth, method: rotate}
    plot: {type: residual}
  - name: trees-height-qq
    dataset: trees.csv
    nulls: {type: dist, column: Height, family: normal}
    plot: {type: qq, x: Height}
  - name: orange-growth
    dataset: orange.csv
    nulls: {type: permute, column: circumference}
    plot: {type: scatter, x: age, y: circumference}
  - name: teeth
    dataset: toothgrowth.csv
    nulls: {type: permute, column: supp}
    plot: {type: box, x: supp, y: len}
