"""An MP4 embedded in a `<video>` element, for a notebook or as a page of its own."""

from base64 import b64encode
from html import escape
from pathlib import Path

from gdviz.export.mp4 import Mp4Writer
from gdviz.export.writer import Encoding
from gdviz.scene.frames import Frames

_PAGE = """<!DOCTYPE html>
<html lang="{lang}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
</head>
<body style="margin:0;text-align:center;background:#{page}">
{video}
</body>
</html>
"""


def video_element(mp4: bytes, alt: str, width: int, loop: int, still: bytes = b"") -> str:
    """`still` is a PNG for viewers that strip the video and keep what is inside it."""
    repeat = " loop" if loop == 0 else ""
    if loop > 1:
        repeat = f' onended="if ((this.plays = (this.plays || 0) + 1) &lt; {loop}) this.play()"'
    alt = escape(alt)
    fallback = f'<img alt="{alt}" src="data:image/png;base64,{b64encode(still).decode()}">' if still else alt
    return (
        f'<video controls autoplay muted playsinline{repeat} width="{width}" style="max-width:100%;height:auto"'
        f' aria-label="{alt}" src="data:video/mp4;base64,{b64encode(mp4).decode()}">{fallback}</video>'
    )


class HtmlWriter(Mp4Writer):
    def __init__(self, path: Path, frames: Frames, encoding: Encoding) -> None:
        super().__init__(path, frames, encoding._replace(is_embedded=True))

    def finish(self) -> None:
        super().finish()
        about = self.encoding
        video = video_element(self.path.read_bytes(), about.alt, self.frames.size[0], about.loop)
        page = self.frames.pixels(0)[0, 0, :3].tobytes().hex()
        text = _PAGE.format(lang=about.lang, title=escape(about.title), page=page, video=video)
        self.path.write_bytes(text.encode())
