"""GIF, streamed through Pillow's encoder."""

from typing import Any

from PIL import GifImagePlugin

from gdviz.export.patches import Patch, PatchWriter

FASTEST_FPS = 50  # browsers play shorter delays as a tenth of a second
_LONGEST_DELAY = 65_535
_LEAVE_IN_PLACE = 1


class GifWriter(PatchWriter):
    def emit(self, patch: Patch, start: float, end: float) -> None:
        # Delays are whole hundredths; rounding the running time, not each delay, keeps the total right.
        delay = 10 * min(round(100 * end) - round(100 * start), _LONGEST_DELAY)
        if not self.frames:
            info: dict[str, Any] = {"duration": delay}  # with none, Pillow writes the old GIF87a header
            if self.job.loop != 1:  # the count is of repeats, and one play has no loop block at all
                info["loop"] = max(0, self.job.loop - 1)
            self.file.writelines(GifImagePlugin.getheader(patch.image.copy(), info=info)[0])
            self._global_palette = patch.palette
        params: dict[str, Any] = {"transparency": 0} if self.frames else {}
        self.file.writelines(
            GifImagePlugin.getdata(
                patch.image,
                (patch.left, patch.top),
                duration=delay,
                disposal=_LEAVE_IN_PLACE,
                include_color_table=patch.palette is not self._global_palette,
                **params,
            )
        )

    def finish(self) -> None:
        super().finish()
        self.file.write(b";")
