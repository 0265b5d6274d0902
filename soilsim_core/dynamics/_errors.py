"""The error of a model that has blown up."""


class InstabilityError(RuntimeError):
    """MuJoCo's model has blown up. The step was not taken: the soil and `data` are as they were before it."""
