# Are the log odds of being versicolor linear in the petal's length?
title: Logistic regression on irises
lineups:
  - name: iris-residuals
    dataset: data/iris.csv
    nulls:
      type: glm
      formula: I(Species == "versicolor") ~ Petal.Length
      family: binomial
      residuals: quantile
    plot: {type: residual, x: Petal.Length, trend: smooth}
