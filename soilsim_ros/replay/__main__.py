"""Run the `soilsim` command as `python -m soilsim_ros.replay`."""

from soilsim_ros.replay.command import main

main()
