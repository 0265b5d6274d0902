"""Runs pytest, having made sure that the engine in this process is the one built with sanitizers."""

import importlib
import sys
from pathlib import Path

import pytest

for source in sorted(Path(__file__).parents[1].glob("soilsim_core/_engine/*.pyx")):
    library = Path(str(importlib.import_module(f"soilsim_core._engine.{source.stem}").__file__))
    if b"__asan_init" not in library.read_bytes():
        sys.exit(f"{library} is not a checked build")

# A sanitizer ends the process, and would take a captured report with it.
sys.exit(pytest.main(["--capture=sys", *sys.argv[1:]]))
