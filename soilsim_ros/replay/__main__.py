from soilsim_ros.replay.command import main

main()
