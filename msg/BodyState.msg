# From the parameter `bodies`, ~/add_body or a saved simulation.
string name

# Of the body's frame, in the site's frame, as last stepped. A wheel or a track that only a save has
# gives that of its own origin.
geometry_msgs/Pose pose

# The room, in cubic metres, of the soil that would stay in it if it were lifted clear now.
float64 payload_volume

# Of that pose on TF. Zero if its whole chain is static, or if TF has not moved it since ~/load.
builtin_interfaces/Time stamp

# How often it was put in a new place without cutting its way there, since the start, ~/reset or ~/load.
uint64 jumps

# Of the soil of payload_volume, in kilograms.
float64 payload_mass

# The joules that it has spent against its wrench since it appeared.
float64 work

# The room, in cubic metres, of all the soil that rests on it. In a pile, that is more than its payload.
float64 soil_volume
