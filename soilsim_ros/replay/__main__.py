"""`python -m soilsim_ros.replay` is the `soilsim` command."""

from soilsim_ros.replay.command import main

main()
