"""The pictures of added objects. Files are read at once, so a bad one shows with no window too."""

from __future__ import annotations

import warnings
from os import PathLike
from os.path import exists
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from goap.errors import InputError, ModelError

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_SIDE = 4096  # pixels
_KEPT_SIDE = 512  # pixels: more than a cell covers at the closest zoom
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")


@runtime_checkable
class Painted(Protocol):
    """A `goap.view.Picture`."""

    @property
    def image(self) -> Image: ...
    @property
    def width(self) -> float: ...
    @property
    def height(self) -> float: ...


class PictureFiles:
    """Reads each file once."""

    def __init__(self) -> None:
        self.folders = [Path()]
        """Where a relative name is looked for, in order."""
        self.is_ignored = False
        self._images: dict[Path, Image] = {}

    def resolve(self, picture: object) -> Image | Painted | None:
        if isinstance(picture, Painted):
            return picture
        if not isinstance(picture, str | PathLike) or not picture:
            raise ModelError(f"a picture is a file's name or a goap.view.Picture, not {picture!r}")
        if self.is_ignored:
            return None
        paths = [folder / picture for folder in self.folders]
        path = next(filter(exists, paths), paths[0])
        if path not in self._images:
            self._images[path] = _read_image(path)
        return self._images[path]


def _read_image(path: Path) -> Image:
    # A run with no pictures need not wait for these.
    from PIL import Image, ImageOps, UnidentifiedImageError

    too_large = f"a picture may be at most {MAX_SIDE:,} pixels wide and high"
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as file:
            if max(file.size) > MAX_SIDE:
                raise InputError(f"{too_large}, not {file.width:,} × {file.height:,}", file=path)
            image = ImageOps.exif_transpose(file).convert("RGBA")
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError("no such picture file", file=path) from None
    except Image.DecompressionBombError:
        raise InputError(too_large, file=path) from None
    except UnidentifiedImageError:
        raise InputError("this is not a PNG, JPEG, GIF, WebP or BMP picture", file=path) from None
    except (OSError, SyntaxError, ValueError) as error:  # Pillow raises each for a damaged file
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"the picture cannot be read ({cause})", file=path) from None
    image.thumbnail((_KEPT_SIDE, _KEPT_SIDE))
    return image
