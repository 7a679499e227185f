"""A designer's own images. Each is decoded and written afresh, so a scene holds pixels and nothing else of the file."""

from __future__ import annotations

import base64
import contextlib
import functools
import hashlib
import io
import os
import warnings
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError, brief, suggest
from workbench.files import read_at_most

MOST_FILE_BYTES = 50_000_000
MOST_FILE_PIXELS = 80_000_000
LARGE_SIDE, SMALL_SIDE = 2048, 512  # the pixels that are kept, of a board and of something the size of a card
PRINTED_SIDE = 1040  # 300 to the inch on a poker card
MOST_BYTES = 20_000_000  # as kept: of one image, and of all those in a scene
_MOST_LOSSLESS_BYTES = 100_000  # past this, an image with no transparency is tried as a JPEG
_READ, _KEPT = ("PNG", "JPEG", "WEBP", "GIF", "BMP"), ("PNG", "JPEG")
_folder: ContextVar[Path | None] = ContextVar("folder", default=None)
_small_side: ContextVar[int] = ContextVar("small_side", default=SMALL_SIDE)


class Artwork:
    """The bytes of a PNG or JPEG. They may be a stranger's, so anything else is refused."""

    def __init__(self, content: bytes) -> None:
        with _opened(content, _KEPT, "A stored image") as image:
            self.width, self.height = map(int, image.size)
            self.kind = "png" if image.format == "PNG" else "jpeg"
            if max(image.size) > LARGE_SIDE or len(content) > MOST_BYTES:
                raise WorkbenchError(
                    f"A stored image has at most {LARGE_SIDE:,} pixels a side and {MOST_BYTES:,} bytes."
                )
            image.verify()
        self.content, self.name = content, hashlib.sha256(content).hexdigest()[:20]

    @property
    def base64(self) -> str:
        return base64.b64encode(self.content).decode()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Artwork) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"<image of {self.width} by {self.height} pixels>"


@contextlib.contextmanager
def images_beside(file: str) -> Iterator[None]:
    """Relative paths are first tried from that file's folder, so that a game can be loaded from anywhere."""
    token = _folder.set(Path(file).parent)
    try:
        yield
    finally:
        _folder.reset(token)


@contextlib.contextmanager
def images_for_print() -> Iterator[None]:
    token = _small_side.set(PRINTED_SIDE)
    try:
        yield
    finally:
        _small_side.reset(token)


def artwork_of(source: object, width: float, height: float, *, crop: bool) -> Artwork:
    """The image in a file, at a size that suits that area; with `crop`, cut to its shape."""
    if isinstance(source, Artwork):
        return source
    if not isinstance(source, str | os.PathLike) or not os.fspath(source):
        raise WorkbenchError(f'An image is the path of a file, such as "art/wolf.png", not {brief(source)}.')
    if "://" in str(source):
        raise WorkbenchError(f"{brief(source)} is an address, and pictures fetch nothing. Save the image as a file.")
    path = _found(Path(source).expanduser())
    status, side = path.stat(), _small_side.get() if 3 * max(width, height) <= SMALL_SIDE else LARGE_SIDE
    shape = round(min(max(width / height, 0.01), 100), 2) if crop and width and height else None
    return _prepared(path, (status.st_mtime_ns, status.st_size), side, shape)


def _found(given: Path) -> Path:
    tried = list(dict.fromkeys((folder / given).absolute() for folder in (_folder.get(), Path()) if folder))
    if found := next(filter(os.path.exists, tried), None):
        return found
    folder = next((path.parent for path in tried if os.path.isdir(path.parent)), None)
    images = sorted(it.name for it in folder.glob("*") if it.suffix[1:].upper() in (*_READ, "JPG")) if folder else []
    hint = f" {suggest(given.name, images)}" if images else ""
    raise WorkbenchError(f"There is no image at {' or at '.join(map(str, tried))}.{hint}")


@functools.lru_cache(maxsize=1024)
def _prepared(path: Path, version: object, side: int, shape: float | None) -> Artwork:
    from PIL import ImageOps

    with _opened(read_at_most(path, MOST_FILE_BYTES), _READ, str(path)) as opened:
        is_photograph = opened.format in ("JPEG", "MPO")
        image = ImageOps.exif_transpose(opened)
        if image.mode.startswith("I"):  # 16 bits of grey, which converting would clip
            image = image.point(lambda level: level / 256)
        image = image.convert("RGBA")
    if shape:
        across, down = min(image.width, image.height * shape), min(image.height, image.width / shape)
        image = ImageOps.fit(image, (max(1, round(across)), max(1, round(down))))
    image.thumbnail((side, side))
    image.info.clear()
    if image.getchannel("A").getextrema() != (255, 255):
        return Artwork(_encoded(image, "PNG"))
    image = image.convert("RGB")
    lossless = None if is_photograph else _encoded(image, "PNG")
    if lossless and len(lossless) <= _MOST_LOSSLESS_BYTES:
        return Artwork(lossless)
    return Artwork(min(filter(None, (lossless, _encoded(image, "JPEG", quality=88))), key=len))


def _encoded(image: Any, kind: str, **options: int) -> bytes:
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


@contextlib.contextmanager
def _opened(content: bytes, kinds: tuple[str, ...], name: str) -> Iterator[Any]:
    from PIL import Image, UnidentifiedImageError

    too_large = WorkbenchError(f"{name} is too large: the limit is {MOST_FILE_PIXELS:,} pixels. Save a smaller copy.")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(content), formats=kinds)
        with image:
            if image.width * image.height > MOST_FILE_PIXELS:
                raise too_large
            yield image
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise WorkbenchError(f"{name} is not an image that can be shown. Save it as {' or '.join(kinds)}.") from None
    except (OSError, ValueError, SyntaxError, EOFError, IndexError) as error:  # Pillow raises all of these
        raise WorkbenchError(f"{name} is damaged or cut short: {error}.") from None
