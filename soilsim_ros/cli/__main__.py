"""Run the `soilsim` command as `python -m soilsim_ros.cli`."""

from soilsim_ros.cli.main import main

main()
