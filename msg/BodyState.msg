# From the parameter `bodies`, ~/add_body or a saved simulation.
string name

# Of the body's frame, in the site's frame, as last stepped.
geometry_msgs/Pose pose

# The room that its load takes, in cubic metres.
float64 payload_volume
