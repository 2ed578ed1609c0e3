# At a given dose of vitamin C, does its source matter? Two plot designs share the same nulls.
title: Tooth growth in guinea pigs
lineups:
  - name: teeth-boxes
    dataset: data/toothgrowth.csv
    nulls: {type: permute, column: supp, within: dose}
    plot: {type: box, x: dose, y: len, color: supp}
    factors: {design: box}
  - name: teeth-violins
    dataset: data/toothgrowth.csv
    nulls: {type: permute, column: supp, within: dose}
    plot: {type: violin, x: dose, y: len, color: supp}
    factors: {design: violin}
