"""Show a site live in a web browser, and work a machine from there. This needs the extra `view`."""

from .._support.extras import needing

with needing("view"):
    from .viewer import Viewer

__all__ = ["Viewer"]
