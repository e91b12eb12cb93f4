"""A still as an SVG, whose text is outlines, or as a PDF, which holds its fonts."""

from gdviz.export.writer import Writer


class VectorWriter(Writer):
    animated = False

    def finish(self) -> None:
        self.frames.save_last_as_vectors(self.path)
        self.count = 1
