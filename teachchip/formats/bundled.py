"""Finding the files that come with the product."""

from pathlib import Path

import teachchip


def bundled(folder: str) -> Path:
    """A bundled folder: inside the package when it is installed, beside it in a checkout."""
    package = Path(teachchip.__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder
