# Do the big trees stay big? And does one straight line, shifted for each tree, describe growth?
title: Growth of orange trees
lineups:
  - name: orange-growth
    dataset: data/orange.csv
    nulls: {type: permute, column: circumference, within: age}
    plot: {type: line, x: age, y: circumference, color: Tree}
  - name: orange-residuals
    dataset: data/orange.csv
    nulls: {type: lm, formula: "circumference ~ age + factor(Tree)"}
    plot: {type: line, x: age, y: .resid, color: Tree}
