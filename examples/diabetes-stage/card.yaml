name: Diabetes stage model
task: multiclass
predictions: predictions.csv
truth: stage
scores: p_*
classes: [minimal, mild, moderate, severe]
ordered: true

unit: patients
fold: fold
compare: {decision tree: tree}
groups: [sex]
gates: [quadratic_kappa >= 0.5]

model:
  summary: Predicts which of four stages a patient's diabetes will have reached in a year.
  version: "1.0"
use:
  intended: An example of an evalsheet report, for classes that have an order.
  out_of_scope: Any decision about a patient. The stages were made up for this example.
data:
  evaluation:
    name: the diabetes study that scikit-learn ships
    collection: >-
      Published by Efron, Hastie, Johnstone and Tibshirani (2004), "Least Angle Regression", *Annals of Statistics*.
