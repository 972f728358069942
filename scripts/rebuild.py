"""Rebuild the examples' reports and their index, the README's picture, the schemas and the manual's references.

python -m scripts.rebuild
"""

import json
import shutil
import subprocess
from pathlib import Path

from evalsheet import evaluate
from evalsheet.archive.index import write_index
from evalsheet.schemas import card_schema, results_schema
from scripts.reference import refreshed

ROOT = Path(__file__).parents[1]
DOCS, REPORTS = ROOT / "docs", ROOT / "reports"


def main():
    for card in sorted(ROOT.glob("examples/*/card.yaml")):
        results, folder = evaluate(card), REPORTS / card.parent.name
        # Writing over an earlier report would keep it, as superseded.
        shutil.rmtree(folder, ignore_errors=True)
        results.write(folder)
    write_index(REPORTS)
    picture = ["-png", "-r", "110", "-singlefile", REPORTS / "loan-default/report.pdf", DOCS / "page-one"]
    subprocess.run(["pdftoppm", *picture], check=True)
    for name, schema in (("card", card_schema()), ("results", results_schema())):
        (ROOT / f"schemas/{name}.schema.json").write_text(json.dumps(schema, indent=1) + "\n", "utf-8")
    for page in DOCS.rglob("*.md"):
        page.write_text(refreshed(page.read_text("utf-8"), len(page.relative_to(DOCS).parents) - 1), "utf-8")


if __name__ == "__main__":
    main()
