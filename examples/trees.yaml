# Is a tree's volume linear in its girth and height? And on a log scale, are the errors normal?
title: Black cherry trees
lineups:
  - name: trees-residuals
    dataset: data/trees.csv
    nulls: {type: lm, formula: "Volume ~ Girth + Height", method: rotate}
    plot: {type: residual}
  - name: trees-qq
    dataset: data/trees.csv
    nulls: {type: lm, formula: "log(Volume) ~ log(Girth)", method: rotate}
    plot: {type: qq}
