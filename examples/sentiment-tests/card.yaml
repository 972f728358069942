name: Word-counting sentiment model
task: behaviour
predictions: predictions.csv
capability: capability
test: test

prediction: label
expected: expected
original: original_label
score: score
original_score: original_score
direction: direction

model:
  summary: Scores a sentence as positive or negative by adding up the weights of its words.
  version: "1.0"
use:
  intended: An example of an evalsheet report, for behavioural tests that are judged from raw predictions.
data:
  evaluation:
    name: made-up sentences about air travel
    collection: Filled in from templates by `train.py`.
