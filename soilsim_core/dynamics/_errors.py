"""Say when a model has blown up."""

# Metres a second, at any point of a body. No machine is so fast, and one that blows up soon is.
MAX_SPEED = 100.0


class InstabilityError(RuntimeError):
    """MuJoCo's model has blown up. The step was not taken: the soil and `data` are as they were before it."""
