"""Gymnasium environments in which a driven machine works by its levers. This needs the extra `envs`.

Importing this registers `soilsim/Scoop-v0`, `soilsim/Trench-v0` and `soilsim/Grade-v0`.
"""

from ._library import gymnasium
from .base import EarthworkEnv
from .grade import GradeEnv
from .scoop import ScoopEnv
from .sites import Site
from .trench import TrenchEnv

__all__ = ["EarthworkEnv", "GradeEnv", "ScoopEnv", "Site", "TrenchEnv"]

for _name, _steps in {"Scoop": 150, "Trench": 2000, "Grade": 1200}.items():
    gymnasium.register(f"soilsim/{_name}-v0", f"{__name__}:{_name}Env", max_episode_steps=_steps)
