"""The Python twin of each command: files in, files out, and the result returned."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
