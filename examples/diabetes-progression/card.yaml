name: Diabetes progression model
task: regression
predictions: predictions.csv
truth: progression
prediction: predicted

unit: points
fold: fold
baseline: {column: training median}
compare: {random forest: forest}
protocol: {preprocessing_fitted_on: training, settings_chosen_on: training}
names: {bmi: body mass index}
groups: [sex, {column: bmi, bins: [25, 30]}]

model:
  summary: Predicts a score of how far a patient's diabetes will have progressed in a year, from one set of measurements.
  version: "1.0"
  type: Ridge regression on standardised inputs, from scikit-learn.
  license: MIT
  inputs: Age, sex, body mass index, blood pressure and six blood serum measurements.
  output: A progression score. Higher is worse.
  training: Fitted ten times, on nine tenths of the patients. Each time, the penalty was chosen on those same patients.
use:
  intended: An example of an evalsheet report.
  out_of_scope: Any decision about a patient.
factors: Sex, which the source codes as 1 and 2 without saying which is which, and body mass index.
data:
  training:
    name: the diabetes study that scikit-learn ships
    composition: For each fold, the patients of the other nine.
  evaluation:
    name: the diabetes study that scikit-learn ships
    composition: All 442 patients, each scored by the model that was fitted without them.
    collection: >-
      Published by Efron, Hastie, Johnstone and Tibshirani (2004), "Least Angle Regression", *Annals of Statistics*.
    preprocessing: The scaling was fitted on the training patients only.
limitations: One small study. The subgroups are too small to rule out sizeable gaps.
