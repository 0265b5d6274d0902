"""Runs pytest, having made sure that the compiled modules in this process are those built with sanitizers."""

import importlib
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

for source in sorted(ROOT.glob("soilsim_*/**/*.pyx")):
    module = importlib.import_module(".".join(source.relative_to(ROOT).with_suffix("").parts))
    library = Path(str(module.__file__))
    if b"__asan_init" not in library.read_bytes():
        sys.exit(f"{library} is not a checked build")

# A sanitizer ends the process, and would take a captured report with it.
sys.exit(pytest.main(["--capture=sys", *sys.argv[1:]]))
