"""The pages of the manual."""

import re

from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
ON_ENGINES = ROOT / "docs/large.md"


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def blocks(language, pages=PAGES):
    return [block for page in pages for block in re.findall(rf"```{language}\n(.*?)```", read(page), re.S)]
