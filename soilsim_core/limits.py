"""Set the limits of what the simulator takes. Together they keep each height inside the engine's integers."""

MIN_CELL_SIZE, MAX_CELL_SIZE = 0.001, 100.0  # metres
MAX_CELLS = 2**28
MAX_CELLS_PER_SIDE = 2**16
MAX_COORDINATE = 1e12  # metres
MAX_DEPTH = 100.0  # metres: of a pose below the ground, and of poured soil spread over the whole site
MAX_POUR_CELLS = 2**30  # cubic cells in one pour
MIN_REPOSE_ANGLE, MAX_REPOSE_ANGLE = 0.1, 1.4  # radians
MAX_FRICTION_ANGLE = 1.0  # radians
# The least and the most of each property of a Soil.
SOIL_RANGES = {
    "repose_angle": (MIN_REPOSE_ANGLE, MAX_REPOSE_ANGLE),
    "density": (50.0, 10_000.0),  # kg/m³
    "friction_angle": (0.0, MAX_FRICTION_ANGLE),
    "cohesion": (0.0, 1e7),  # Pa
    "tool_friction": (0.0, MAX_FRICTION_ANGLE),
    "shear_modulus": (0.001, 1.0),  # metres
    "swell": (0.0, 1.0),
    "compaction": (0.0, 1.0),
}
MAX_STRATA = 1000
MAX_STRATUM_DEPTH = 10_000.0  # metres
MIN_GRAVITY, MAX_GRAVITY = 0.001, 1000.0  # m/s²
BEKKER_RANGES = {"n": (0.05, 3.0), "kc": (-1e12, 1e12), "kphi": (1.0, 1e14)}  # SI
GEAR_SIZES = 0.005, 100.0  # metres: the least and the most of a wheel's or a track's
MAX_BELT = 1000.0  # metres that a track runs in one step
MAX_MACHINE_LINKS = 500
DRIVE_RANGES = {
    "mass": (0.1, 1e8),
    "effort": (1e-3, 1e11),
    "speed": (1e-4, 100.0),
}  # of a machine, in SI units
MAX_COMMAND = 1e9  # a position or a velocity
TIMESTEPS = 0.001, 0.034  # seconds: the least and the most of a fleet's
MAX_COPIES = 2**20  # in a batch
MAX_THREADS = 4096
MAX_MAP_SAMPLES = 2**24  # in a height map
MAX_SENSOR_RAYS = 2**23  # in one reading: a 4K camera has fewer
MAX_SENSOR_SIDE = 2**16 - 1  # rings, columns or pixels
LIDAR_VIEWS, CAMERA_VIEWS = (0.001, 6.3), (0.001, 3.0)  # radians; the first is a full turn, however rounded
MAX_SENSOR_RANGE = 1e5  # metres
SENSOR_RATES = 0.001, 1000.0  # Hz: the least and the most
MAX_BODIES = 2**15 - 1
MAX_SHAPE_CELLS = 2048  # across a shape
MAX_REACH_CELLS = 4096  # from a shape's origin to any vertex
MAX_TRIANGLES = 1_000_000
