"""pytrec_eval's bare means of five measures, for the run and the qrels in a folder."""

import sys
from pathlib import Path

import pytrec_eval

MEASURES = {"ndcg_cut.10", "P.10", "recall.100", "map", "recip_rank"}

folder = Path(sys.argv[1])
with (folder / "qrels.txt").open() as qrels, (folder / "run.txt").open() as run:
    judgments, results = pytrec_eval.parse_qrel(qrels), pytrec_eval.parse_run(run)
by_query = pytrec_eval.RelevanceEvaluator(judgments, MEASURES).evaluate(results).values()
for name in (measure.replace(".", "_") for measure in sorted(MEASURES)):
    print(name, sum(scores[name] for scores in by_query) / len(by_query))
