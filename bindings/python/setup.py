"""Links the extension with the C library. The script `build` makes that first, and names its folder in MURO_NATIVE."""

import os
import sys

from setuptools import Extension, setup

if "MURO_NATIVE" not in os.environ:
    sys.exit("Run bindings/python/build, and install the wheel that it makes.")

# Only the module's entry point is exported, so that the linker can drop what is not used.
flags = ["-Wl,--exclude-libs,ALL", "-Wl,--gc-sections", "-s"] if sys.platform == "linux" else []
native = Extension(
    "muro._native",
    ["native.c"],
    extra_objects=[os.path.join(os.environ["MURO_NATIVE"], "libmuro_c.a")],
    extra_compile_args=["-Wall", "-Wextra", "-Werror"] if os.environ.get("MURO_STRICT") else [],
    extra_link_args=flags,
    py_limited_api=True,
)
setup(ext_modules=[native], options={"bdist_wheel": {"py_limited_api": "cp311"}})
