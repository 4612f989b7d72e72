"""Decodes the picture at /input, inside the sandbox.

With no arguments, prints how many pixels each page has.
With a page and a clockwise turn, prints that page as a straight grey PGM of a size that suits OCR.
A third argument names another format.
"""

import itertools
import sys

from PIL import Image, ImageFilter, ImageMath, ImageOps, ImageStat

Image.MAX_IMAGE_PIXELS = None  # the caller has its own limit
OCR_PIXELS = 12_000_000
DARKEST_PAPER = 64


def grey(page: Image.Image) -> Image.Image:
    if page.mode.startswith("I;16"):
        page = page.convert("I").point(lambda level: level * (1 / 256))
    if page.has_transparency_data:
        page = Image.alpha_composite(Image.new("RGBA", page.size, "white"), page.convert("RGBA"))
    return page.convert("L")


def lit_evenly(page: Image.Image) -> Image.Image:
    """Lifts the shadows of a photograph, in which OCR would see nothing. Light text on dark is left alone."""
    sample = page.resize((300, 300), Image.Resampling.NEAREST)
    if ImageStat.Stat(sample).sum > ImageStat.Stat(sample.filter(ImageFilter.MedianFilter(9))).sum:
        return page
    light = page.reduce(max(page.size) // 100 + 1).filter(ImageFilter.MaxFilter(5)).filter(ImageFilter.BoxBlur(1))
    paper = light.point(lambda level: level if level >= DARKEST_PAPER else 255).resize(page.size, Image.Resampling.BILINEAR)
    lifted: Image.Image = ImageMath.lambda_eval(lambda of: of["page"] * 255 / of["paper"], page=page, paper=paper)
    return lifted.convert("L")


def skew(page: Image.Image) -> float:
    """Finds the angle at which rows of ink and rows of paper differ most."""
    small = page.reduce(max(page.size) // 1000 + 1)
    paper = small.resize((1, 1), Image.Resampling.BOX).tobytes()[0]

    def contrast(tenths: int) -> tuple[int, int]:
        turned = small.rotate(tenths / 10, fillcolor=paper)
        rows = turned.resize((1, turned.height), Image.Resampling.BOX).tobytes()
        return sum((a - b) ** 2 for a, b in itertools.pairwise(rows)), -abs(tenths)

    near = max(range(-60, 61, 5), key=contrast)
    return max(range(near - 4, near + 5), key=contrast) / 10


def prepare(source: Image.Image, turn: int) -> Image.Image:
    # A fax has half as many rows to the inch as columns.
    across, down = source.info.get("dpi", (1, 1))
    stretch = 2 if 1.9 * down < across < 2.2 * down else 1
    page = grey(ImageOps.exif_transpose(source))
    scale = min(2 if max(page.size) < 2000 else 1, (OCR_PIXELS / page.width / page.height) ** 0.5, 30_000 / max(page.size))
    size = max(1, round(page.width * scale)), max(1, round(page.height * scale * stretch))
    page = lit_evenly(page.resize(size, Image.Resampling.LANCZOS)).rotate(-turn, expand=True)
    return page.rotate(skew(page), Image.Resampling.BICUBIC, expand=True, fillcolor=255)


with Image.open("/input", formats=["PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "PPM"]) as picture:
    if len(sys.argv) > 1:
        picture.seek(int(sys.argv[1]))
        prepare(picture, int(sys.argv[2])).save(sys.stdout.buffer, sys.argv[3] if sys.argv[3:] else "PPM")
    else:
        # The frames of other formats are an animation or a preview.
        for index in range(getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1):
            picture.seek(index)
            print(picture.width * picture.height)
