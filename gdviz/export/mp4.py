"""H.264 in MP4, through the ffmpeg that comes with imageio."""

import math
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

from gdviz.draw.layer import Pixels
from gdviz.errors import ExportError, quoted
from gdviz.export.writer import Encoding, Writer
from gdviz.export.yuv import Planes
from gdviz.scene.frames import Frames

_CRF = (23, 30, 37)  # by coarseness
_MOST_AHEAD, _PIXELS_AHEAD = 100, 85_000_000  # frames, and their pixels, that x264 may hold
_BROWSER_COLOURS = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv"


def x264_settings(coarseness: int = 0, lookahead: int = 0) -> list[str]:
    """Flat colours gain little from a long search for motion.

    With a `lookahead` of many frames, x264 sees what will stay on show and spends its bits there. That takes about
    half as long again, and gives two thirds of the bytes.
    """
    crf, threads = float(_CRF[coarseness]), os.cpu_count() or 1
    params = "me=dia:weightp=0:scenecut=0:keyint=500"
    if lookahead:
        crf += 3.6
        params += f":rc-lookahead={lookahead}:qcomp=0.5:aq-mode=0:chroma-qp-offset=-2"
        params += ":bframes=7:b-adapt=0:weightb=0:ref=3:subme=2:trellis=1"
    else:
        params, threads = f"{params}:bframes=0:subme=1", max(1, threads - 1)  # a core is left for drawing
    return [
        *("-c:v", "libx264", "-preset", "veryfast", "-crf", str(crf), "-x264-params", params, "-pix_fmt", "yuv420p"),
        *("-threads", str(threads)),
        *("-movflags", "+faststart", "-fflags", "+bitexact"),
    ]


def _widen(pipe: Any) -> None:
    """A wide pipe takes a frame in fewer turns. Some containers refuse, and the usual width is only slower."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


class Mp4Writer(Writer):
    """Starts ffmpeg itself, because imageio's writer never looks at how it exited."""

    def __init__(self, path: Path, frames: Frames, encoding: Encoding) -> None:
        from imageio_ffmpeg import get_ffmpeg_exe

        super().__init__(path, frames, encoding)
        self._planes = Planes(frames.size)
        width, height = self._planes.size
        # Where every picture is held for several ticks, ffmpeg repeats it more cheaply than the pipe can.
        self._repeats = math.gcd(*frames.holds)
        rate = Fraction(encoding.fps).limit_denominator(1001)
        filters = f"{_BROWSER_COLOURS},fps={rate}"
        if extra := round(encoding.pause * encoding.fps):
            filters += f",tpad=stop_mode=clone:stop={extra}"
            self.count += extra
        source = ["-f", "rawvideo", "-pix_fmt", "yuv420p", "-s", f"{width}x{height}", "-r", str(rate / self._repeats)]
        # An interrupt while ffmpeg starts can leave it running. It cannot leave a file in a folder that has gone.
        self._video = Path(self.enter_context(tempfile.TemporaryDirectory())) / "video.mp4"
        lookahead = min(_MOST_AHEAD, _PIXELS_AHEAD // (width * height)) if encoding.is_embedded else 0
        target = ["-vf", filters, *x264_settings(encoding.coarseness, lookahead), "-f", "mp4", str(self._video)]
        self._complaints = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        try:
            self._ffmpeg: Any = subprocess.Popen(
                [get_ffmpeg_exe(), "-y", "-loglevel", "error", *source, "-i", "-", *target],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=self._complaints,
            )
        except (OSError, RuntimeError) as error:
            self.close()
            raise ExportError(f"ffmpeg did not start ({quoted(error)}). Reinstall imageio-ffmpeg.") from None
        self.callback(self._stop)
        _widen(self._ffmpeg.stdin)

    def add(self, pixels: Pixels, hold: int) -> None:
        planes = self._planes.of(pixels)
        try:
            for _ in range(hold // self._repeats):
                self._ffmpeg.stdin.write(planes.data)
        except OSError:
            raise self._failure() from None
        self.count += hold

    def finish(self) -> None:
        self._ffmpeg.communicate()
        if self._ffmpeg.returncode or not (self._video.exists() and self._video.stat().st_size):
            raise self._failure()
        shutil.copyfile(self._video, self.path)

    def _failure(self) -> ExportError:
        status = self._ffmpeg.wait()
        self._complaints.seek(0)
        said = self._complaints.read().decode(errors="replace").strip().splitlines()
        cause = said[-1].rpartition(": ")[2] if said else f"exit status {status}"
        return ExportError(f"ffmpeg failed ({cause}), so no file was changed.")

    def _stop(self) -> None:
        self._ffmpeg.kill()
        self._ffmpeg.wait()
        with suppress(OSError):
            self._ffmpeg.stdin.close()
