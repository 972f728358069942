"""The least that a report on a folder of parts must do: count and sum by group, outcome and step of the log-odds."""

import sys

import duckdb

QUERY = """
    SELECT group_a, group_b, group_c, y_true, floor(128 * ln(y_score / (1 - y_score))) AS step,
           count(*) AS n, sum(y_score) AS scores, sum(pow(y_score - y_true, 2)) AS squared_errors
    FROM read_parquet(?)
    GROUP BY ALL
"""
print(duckdb.execute(QUERY, [f"{sys.argv[1]}/*.parquet"]).fetchnumpy()["n"].sum())
