"""A picture that is laid out from the top down, in pixels.

Shapes go straight onto a matplotlib figure: axes, with their ticks and layout passes, would cost more than all the
rest. So would matplotlib's text, which renders every letter anew and reads `$` as a formula, so letters are stamped
from a cache.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from matplotlib import get_data_path
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D
from PIL import Image, ImageColor, ImageDraw, ImageFont

from pipeline.present.charts.chart import Series

# A phone shows the picture at about 0.4 of this width, so no text is smaller than SMALL.
WIDTH, MARGIN = 900, 32
RIGHT = WIDTH - MARGIN
TITLE, NORMAL, SMALL = 32, 26, 23
DPI = 72  # A point is then a pixel.

INK, FAINT, GRID, MUTED = "#1c2333", "#667085", "#e4e7ec", "#b4bdcc"
RISE, FALL = "#12966f", "#d9453d"
COLOURS = ("#2f6bed", "#f08c1a", "#12966f", "#d9453d", "#8659d6", "#1fb0d1", "#d65db1", "#7d879a")

PERIOD = re.compile(r"\d+ \w+ \d{4}| – ")

Box = tuple[float, float, float, float]  # Left, top, right, bottom.


class Glyph(NamedTuple):
    mask: Image.Image
    left: int
    top: int
    advance: float


@cache
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    file = Path(get_data_path(), "fonts", "ttf", "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(4096)
def _glyph(letter: str, size: int, bold: bool) -> Glyph:
    font = _font(size, bold)
    left, top, right, bottom = map(int, font.getbbox(letter, anchor="lm"))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), letter, 255, font, anchor="lm")
    return Glyph(mask, left, top, font.getlength(letter))


def width(text: str, size: int, bold: bool = False) -> float:
    return sum(_glyph(letter, size, bold).advance for letter in text)


def wrap(text: str, room: float, size: int, lines: int, bold: bool = False) -> list[str]:
    """What does not fit is cut from the middle of the last line: long names tend to differ at their ends."""
    wrapped = [""]
    for word in "".join(letter if letter.isprintable() or letter == "\xa0" else " " for letter in text).split(" "):
        if wrapped[-1] and len(wrapped) < lines and width(f"{wrapped[-1]} {word}", size, bold) > room:
            wrapped.append("")
        wrapped[-1] = f"{wrapped[-1]} {word}".strip()
    return [_elide(line, room, size, bold) for line in wrapped]


def _elide(text: str, room: float, size: int, bold: bool) -> str:
    shown, keep = text, len(text)
    while keep > 1 and (needed := width(shown, size, bold)) > room:
        keep = min(keep - 1, int(keep * room / needed))
        shown = f"{text[: keep - keep // 3].rstrip()}…{text[len(text) - keep // 3 :].lstrip()}"
    return shown


def colour(series: Series, place: int) -> str:
    return MUTED if series.muted else COLOURS[place]


def verdict(change: float, lower_is_better: bool) -> str:
    """The colour of a change: a rise in losses is as red as a fall in sales."""
    return RISE if (change > 0) != lower_is_better else FALL


class Canvas:
    def __init__(self, subtitle: str = "") -> None:
        self._subtitle = subtitle  # Goes under the first title.
        self.y: float = MARGIN  # Where the next thing goes.
        self._artists: list[Artist] = []
        self._letters: list[tuple[str, tuple[int, int], Image.Image]] = []

    def add(self, artist: Artist) -> None:
        self._artists.append(artist)

    def text(
        self, x: float, y: float, text: str, size: int, colour: str = INK, *, align: float = 0, bold: bool = False
    ) -> None:
        """`y` is the middle of the line. `align` runs from 0 for the left edge at `x` to 1 for the right."""
        x -= align * width(text, size, bold)
        for letter in text:
            glyph = _glyph(letter, size, bold)
            self._letters.append((colour, (round(x) + glyph.left, round(y) + glyph.top), glyph.mask))
            x += glyph.advance

    def line(
        self, xs: Sequence[float], ys: Sequence[float], colour: str, thickness: float, style: Literal["-", ":"] = "-"
    ) -> None:
        self.add(Line2D(xs, ys, color=colour, linewidth=thickness, linestyle=style, solid_capstyle="round"))

    def dots(self, xs: Sequence[float], ys: Sequence[float], colour: str, *, hollow: bool = False) -> None:
        fill = "white" if hollow else colour
        self.add(Line2D(xs, ys, color=colour, linestyle="none", marker="o", markersize=9, mfc=fill, mew=1 + hollow))

    def boxes(self, boxes: Sequence[Box], colours: str | Sequence[str]) -> None:
        corners = [[(left, top), (right, top), (right, bottom), (left, bottom)] for left, top, right, bottom in boxes]
        self.add(PolyCollection(corners, facecolors=colours, linewidths=0))

    def title(self, text: str) -> None:
        for line in wrap(text, RIGHT - MARGIN, TITLE, 2, bold=True):
            self.text(MARGIN, self.y + TITLE / 2, line, TITLE, bold=True)
            self.y += TITLE * 1.3
        self.footer(self._subtitle)
        self._subtitle = ""
        self.y += 14

    def legend(self, series: Sequence[Series]) -> None:
        if not any(one.name for one in series):
            return
        x, keys = float(MARGIN), []
        for one in series:
            name = wrap(one.name, RIGHT - MARGIN - 28, SMALL, 1)[0]
            if x + 28 + width(name, SMALL) > RIGHT and x > MARGIN:
                x, self.y = MARGIN, self.y + 34
            keys.append((x, self.y, x + 18, self.y + 18))
            self.text(x + 28, self.y + 9, name, SMALL)
            x += 56 + width(name, SMALL)
        self.boxes(keys, [colour(one, place) for place, one in enumerate(series)])
        self.y += 40

    def footer(self, text: str) -> None:
        text = PERIOD.sub(lambda period: period[0].replace(" ", "\xa0"), text)  # It stays on one line.
        for line in wrap(text, RIGHT - MARGIN, SMALL, 3) if text else ():
            self.text(MARGIN, self.y + SMALL / 2, line, SMALL, FAINT)
            self.y += SMALL * 1.35

    def save(self, path: Path) -> None:
        height = int(self.y) + MARGIN // 2
        figure = Figure((WIDTH / DPI, height / DPI), DPI, facecolor="white")
        from_the_top = Affine2D().scale(1, -1).translate(0, height)
        for artist in self._artists:
            artist.set(transform=from_the_top, zorder=1)
            figure.add_artist(artist)
        surface = FigureCanvasAgg(figure)
        surface.draw()  # type: ignore[no-untyped-call]
        pixels = surface.buffer_rgba()  # type: ignore[no-untyped-call]
        image = Image.frombuffer("RGBA", pixels.shape[1::-1], pixels).convert("RGB")
        for ink, corner, mask in self._letters:
            image.paste(ImageColor.getrgb(ink), corner, mask)
        image.save(path, "PNG", compress_level=1)
