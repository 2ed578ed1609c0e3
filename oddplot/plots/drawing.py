"""The one drawing path: a scene in, PNG bytes out."""

import io
import math

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image

from oddplot.layout import Layout, Rectangle
from oddplot.plots.base import Scene
from oddplot.spec import Spec


class Canvas(Spec):
    """The size of a lineup's image."""

    width: int = 1000

    def layout(self, panels: int) -> Layout:
        columns = math.ceil(math.sqrt(panels))
        side = self.width // columns
        cells = [divmod(panel, columns) for panel in range(panels)]
        rectangles = [Rectangle(x=c * side, y=r * side, width=side, height=side) for r, c in cells]
        return Layout(width=self.width, height=rectangles[-1].y + side, rectangles=rectangles)


def draw(scene: Scene, canvas: Canvas) -> tuple[bytes, Layout]:
    layout = canvas.layout(scene.count)
    renderer = RendererAgg(layout.width, layout.height, 72)
    shape = (scene.count, scene.x.shape[1])
    x, y = (np.broadcast_to((v - v.min()) / np.ptp(v), shape) for v in (scene.x, scene.y))
    for panel, box in enumerate(layout.rectangles):
        place = Affine2D().scale(box.width - 20, box.height - 20)
        place.translate(box.x + 10, layout.height - box.y - box.height + 10)
        points = Path(np.column_stack([x[panel], y[panel]]))
        renderer.draw_markers(renderer.new_gc(), Path.unit_circle(), Affine2D(), points, place)
    png = io.BytesIO()
    Image.fromarray(255 - np.asarray(renderer.buffer_rgba())[..., 3]).save(png, "PNG")
    return png.getvalue(), layout
