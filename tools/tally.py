"""Closes ./run test with one count. Arguments: a folder of JUnit reports, then the checks that failed."""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    tags = {child.tag for child in case}
    if tags & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in tags else "passed"


reports, *failed_checks = sys.argv[1:]
count = Counter(
    outcome(case) for path in Path(reports).glob("*.xml") for case in ElementTree.parse(path).iter("testcase")
)
# A linter or a crash leaves no failed test case behind.
failed = max(count["failed"], len(failed_checks))
if failed_checks:
    print("Failed:", ", ".join(failed_checks))
print(f"{count['passed']} passed, {failed} failed, {count['skipped']} skipped")
sys.exit(1 if failed else 0)
