name: Diabetes progression model
task: regression
predictions: predictions.csv
truth: progression
prediction: predicted

unit: points
baseline: {value: 152.4}  # the training mean, as train.py prints it
groups: [sex, {column: bmi, bins: [25, 30]}]

model:
  summary: Predicts a score of how far a patient's diabetes will have progressed in a year, from one set of measurements.
  version: "1.0"
  type: Ridge regression on standardised inputs, from scikit-learn.
  license: MIT
  inputs: Age, sex, body mass index, blood pressure and six blood serum measurements.
  output: A progression score. Higher is worse.
  training: Fitted on 265 patients. The penalty was chosen by leave-one-out cross-validation on those same patients.
use:
  intended: An example of an evalsheet report.
  out_of_scope: Any decision about a patient.
factors: Sex, which the source codes as 1 and 2 without saying which is which, and body mass index.
data:
  training:
    name: the diabetes study that scikit-learn ships
    composition: A random 60% of its 442 patients.
  evaluation:
    name: the diabetes study that scikit-learn ships
    composition: The other 177 patients.
    collection: >-
      Published by Efron, Hastie, Johnstone and Tibshirani (2004), "Least Angle Regression", *Annals of Statistics*.
    preprocessing: The scaling was fitted on the training patients only.
limitations: One small study and one random split. The subgroups are too small to rule out sizeable gaps.
