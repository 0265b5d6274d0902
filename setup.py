"""The one description of the compiled modules, for pip and for colcon alike.

SOILSIM_CHECKED=1 builds them with assertions and with the address and undefined-behaviour sanitizers.
"""

import os
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# Without fused multiply-add, one seed gives one result on every processor.
COMMON_FLAGS = ["-std=c++17", "-ffp-contract=off"]
COMMON_FLAGS += ["-Wno-unused-function", "-Wno-maybe-uninitialized"]  # set off by Cython's own scaffolding
if sysconfig.get_platform().endswith("x86_64"):
    COMMON_FLAGS += ["-msse4.1"]  # rounds in one instruction, on every such processor since 2011
RELEASE_FLAGS = ["-O3", "-g0", "-DNDEBUG", "-fno-wrapv", "-fno-math-errno"]
SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
CHECKED_FLAGS = ["-O1", "-g1", "-UNDEBUG", "-D_GLIBCXX_ASSERTIONS", "-fno-wrapv", *SANITIZERS]
CHECKED = os.environ.get("SOILSIM_CHECKED") == "1"

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "autotestdict": False,
}


class BuildEngine(build_ext):
    """Keeps the generated C++ in the build folder, and compiles on every core."""

    def build_extensions(self) -> None:
        self.parallel = self.parallel or os.cpu_count()
        generated = cythonize(
            self.extensions, nthreads=self.parallel, build_dir=self.build_temp, compiler_directives=DIRECTIVES
        )
        for extension, translated in zip(self.extensions, generated, strict=True):
            extension.sources = translated.sources
        super().build_extensions()


if __name__ == "__main__":  # the processes that translate may import this file
    setup(
        cmdclass={"build_ext": BuildEngine},
        ext_modules=[
            Extension(
                ".".join(source.with_suffix("").parts),
                [str(source)],
                language="c++",
                extra_compile_args=COMMON_FLAGS + (CHECKED_FLAGS if CHECKED else RELEASE_FLAGS),
                extra_link_args=SANITIZERS if CHECKED else [],
            )
            for source in sorted(Path().glob("soilsim_*/**/*.pyx"))
        ],
    )
