"""Text, tables and pictures, for a terminal or a page; the report; and working for a few genes."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
