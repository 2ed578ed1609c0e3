"""The colours of marks, and the palette that a lineup's PNG is written with."""

import itertools
from functools import lru_cache

import numpy as np
from PIL import Image

Colour = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)
INK: Colour = (32, 32, 32)
GUIDE: Colour = (160, 160, 160)
# Okabe and Ito's set, which people with any common colour blindness can tell apart.
GROUP_COLOURS: tuple[Colour, ...] = (
    (0, 114, 178),
    (213, 94, 0),
    (0, 158, 115),
    (204, 121, 167),
    (230, 159, 0),
    (86, 180, 233),
    INK,
    (240, 228, 66),
)
ACCENT = GROUP_COLOURS[0]
DEEP: Colour = (8, 48, 107)


@lru_cache(maxsize=64)
def palette(colours: frozenset[Colour]) -> Image.Image:
    """The 256 most useful blends of these colours and white.

    It comes from the colours alone, so unlike a palette fitted to the pixels it says nothing of
    which panel is where.
    """
    hues = np.array([INK, *sorted(colours - {INK, GUIDE})], float)
    steps = min(32, 160 // len(hues))
    blends = [(hue, step / steps) for hue in hues for step in range(steps, 0, -1)]
    blends += [
        (share * first + (1 - share) * second, strength)
        for shares in ([1 / 2], [1 / 4, 3 / 4], [1 / 8, 3 / 8, 5 / 8, 7 / 8])
        for strength in (1, 0.7, 0.4, 0.85, 0.55, 0.25)
        for share in shares
        for first, second in itertools.combinations(hues, 2)
    ]
    tints = [255 - (255 - hue) * strength for hue, strength in blends]
    # Pillow matches on six bits a channel, so it would take a very pale tint for the white paper.
    entries = [WHITE, *(tint for tint in tints if tint.min() < 245)][:256]
    image = Image.new("P", (1, 1))
    image.putpalette(np.rint(entries).astype(np.uint8).tobytes())
    return image
