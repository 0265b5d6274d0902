"""The `soilsim` command: `main.py` reads the command line, and each subcommand has a module."""
