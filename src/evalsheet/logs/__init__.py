"""Other tools' logs, as they wrote them: lm-evaluation-harness, Inspect and AlpacaEval.

Their prompts and outputs never leave the readers. Only scores, hashes and the labels that a card names do.
"""
