"""Read the project's Markdown pages, for the tests that hold them to what they say."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def code_blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return [code for kind, code in FENCED.findall(text) if kind == language]
