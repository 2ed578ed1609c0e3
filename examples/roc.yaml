# Can length and dose tell which supplement an animal had? Each panel refits the model.
title: Cross-validated classification
lineups:
  - name: teeth-roc
    dataset: data/toothgrowth.csv
    nulls: {type: permute, column: supp}
    plot: {type: roc, y: supp, predictors: [len, dose], folds: 5}
