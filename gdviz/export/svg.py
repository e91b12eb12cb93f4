"""The last frame as an SVG, with text as outlines so that it needs no fonts."""

from gdviz.export.writer import Writer


class SvgWriter(Writer):
    animated = False

    def finish(self) -> None:
        self.frames.save_last_as_vectors(self.path)
        self.count = 1
