name: Handwritten digit reader
task: multiclass
predictions: predictions.csv
truth: digit
scores: logit_*
score_type: logit

unit: digits
split: part
shift: {column: scan, reference: clean}
compare: {decision tree: tree}
names: {strokes: shape of stroke, scan=speckled: speckled scans, scan=clean: clean scans}
groups: [strokes]

model:
  summary: Reads one handwritten digit from an image of 8 by 8 pixels.
  version: "1.0"
  type: Multinomial logistic regression, from scikit-learn.
  training: Fitted on 300 images.
use:
  intended: An example of an evalsheet report, for several classes and with shifted test sets.
data:
  evaluation:
    name: the digits that scikit-learn ships
    collection: Alpaydin and Kaynak, *Optical Recognition of Handwritten Digits*, UCI Machine Learning Repository.
    preprocessing: The speckled and faint sets are the same images, with noise added and with 70% of their ink.
limitations: One person's writing can be in both training and test, as the data do not say who wrote what.
