"""The last frame as an SVG, with text as outlines so that it needs no fonts."""

from matplotlib import rc_context

from gdviz.export.job import Writer


class SvgWriter(Writer):
    animated = False

    def finish(self) -> None:
        film, reel = self.job.film, self.job.reel
        # A fixed salt and no date give the same bytes every time.
        with reel.style(), rc_context({"svg.hashsalt": "gdviz"}), film.showing(film.frames[-1]):
            film.figure.savefig(self.path, format="svg", metadata={"Date": None, "Creator": None})
        self.frames = 1
