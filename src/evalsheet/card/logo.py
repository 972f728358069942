"""A logo, as an address that holds the picture itself and nothing about who made it."""

import hashlib
import io
import re
from base64 import b64encode
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from evalsheet.errors import InputError, Problem
from evalsheet.text import read_bytes

MOST_BYTES, MOST_SVG_BYTES = 10_000_000, 100_000
MOST_PIXELS = 25_000_000
PIXELS = 560, 140
"""About 300 to the inch, at the size that it prints."""
_SVG, _XLINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}"
_NOT_DRAWN = {_SVG + tag for tag in ("metadata", "script", "title", "desc")}
_OUTSIDE = re.compile(
    r"""<(\w+:)?(image|foreignObject)\b|href="(?!#)|url\((?![\s'"]*(&quot;)?#)|@import""", re.IGNORECASE
)


class Logo(NamedTuple):
    address: str
    sha256: str


def read_logo(path: Path) -> Logo:
    data = read_bytes(path, MOST_BYTES + 1)
    try:
        if len(data) > MOST_BYTES:
            raise ValueError("it is over 10 MB")
        kind, picture = ("svg+xml", _drawing(data)) if path.suffix.lower() == ".svg" else ("png", _bitmap(data))
    except ValueError as error:
        fix = "Save it as a PNG, about 600 pixels wide."
        raise InputError(Problem(str(path), f"this logo cannot be used, because {error}.", fix)) from None
    return Logo(f"data:image/{kind};base64,{b64encode(picture).decode()}", hashlib.sha256(data).hexdigest())


def _bitmap(data: bytes) -> bytes:
    from PIL import Image, ImageOps

    try:
        opened = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP"])
        if opened.width * opened.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        image = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise ValueError("it has over 25 million pixels") from None
    except (OSError, SyntaxError):
        raise ValueError("it is not a whole PNG, JPEG or SVG file") from None
    image.thumbnail(PIXELS)
    image.info.clear()
    image.save(picture := io.BytesIO(), "PNG")
    return picture.getvalue()


def _drawing(data: bytes) -> bytes:
    """Editors leave names and paths in comments and in namespaces of their own, so only the drawing is kept."""
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError):
        raise ValueError("it is not a whole SVG file") from None
    if root.tag != f"{_SVG}svg":
        raise ValueError("it is not an SVG drawing")
    for element in list(root.iter()):
        element[:] = [child for child in element if child.tag.startswith(_SVG) and child.tag not in _NOT_DRAWN]
        element.attrib = {key: value for key, value in element.items() if key.startswith(_XLINK) or key[0] != "{"}
    drawing = ElementTree.tostring(root, "unicode")
    if _OUTSIDE.search(drawing):
        raise ValueError("it holds a bitmap or refers to another file")
    if len(drawing) > MOST_SVG_BYTES:
        raise ValueError("its drawing is over 100 kB")
    return drawing.encode()
