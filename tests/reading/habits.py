"""Tables saved again as people save them."""

import csv
import gzip
import io
import re
import unicodedata

DECIMAL = re.compile(r"-?\d+\.\d+(e-?\d+)?")


def resaved(rows, rng):
    """The same table, with each habit of saving chosen at random."""
    delimiter, (header, *body) = rng.choice(",;\t|"), rows
    if rng.random() < 0.4:
        body = [[cell.replace(".", ",") if DECIMAL.fullmatch(cell) else cell for cell in row] for row in body]
    header = [rng.choice([str.upper, str.title, str, " {} ".format])(name) for name in header]
    rows = [header, *body]
    if rng.random() < 0.3:
        rows = [[str(number) if number else "", *row] for number, row in enumerate(rows)]
    if rng.random() < 0.3:
        rows = [[*row, ""] for row in rows]
    for _ in range(rng.choice([0, 0, 3])):
        rows.insert(rng.randrange(1, len(rows) + 1), rng.choice([[], [""] * len(rows[0])]))
    rows[:0] = rng.choice([[], [["Results, March"], []], [["Exported", "today"]]])
    text = io.StringIO()
    quoting, ending = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), rng.choice(["\n", "\r\n", "\r"])
    csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=ending).writerows(rows)
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    data = unicodedata.normalize("NFC" if encoding == "cp1252" else rng.choice(["NFC", "NFD"]), text.getvalue())
    return rng.choice([bytes, bytes, gzip.compress])(data.encode(encoding))


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))
