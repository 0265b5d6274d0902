"""Put soilsim beside measurements: print the tables of the validation page, and renew them and its plots."""

import argparse
import re
import sys

import bendix
import chrono
import cmu
import cmu_wheels
import makange
import rovers
from records import ROOT, data_folder

PAGE = ROOT / "docs" / "reference" / "validation.md"
DATA_SETS = {
    "bendix": bendix.compare,
    "cmu": cmu.compare,
    "makange": makange.compare,
    "rovers": rovers.compare,
    "cmu_wheels": cmu_wheels.compare,
    "chrono": chrono.compare,
}


def table_pattern(name: str) -> re.Pattern[str]:
    """In the page, each table follows a comment with its name."""
    return re.compile(rf"(?<=<!-- {name} -->\n\n)(?:\|.*\n)+")


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    if not data_folder().is_dir():
        sys.exit(f"there is no {data_folder()}: set SOILSIM_SHARED to the folder that holds data/measured")
    page = PAGE.read_text(encoding="utf-8")
    for data_set, compare in DATA_SETS.items():
        tables, figure = compare()
        figure.savefig(ROOT / "docs" / "images" / f"validation_{data_set}.png", dpi=90)
        for name, table in tables.items():
            print(name, table, sep="\n\n", end="\n\n", flush=True)
            page = table_pattern(name).sub(f"{table}\n", page)
    PAGE.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
