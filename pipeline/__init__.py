"""An exact, fast census of the 24 game.

`__init__.pyi` lists the public names. Each is imported on first use, so that looking up an answer does not
load the compiler.
"""

import lazy_loader

from pipeline.version import __version__ as __version__

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
