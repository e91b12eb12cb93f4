"""What the settings ask of a Timeline: how many pictures, at what pace, and which moments among them."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError
from gdviz.options.moments import Moment
from gdviz.options.settings import Look
from gdviz.report import note
from gdviz.scene.timeline import FPS, Timeline, end_seconds, reading_seconds
from gdviz.wording.numbers import brief


def spread(along: Array, count: int) -> Array:
    """`count` distinct indices, first and last included, as evenly placed on `along` as they can be."""
    if count >= len(along):
        return np.arange(len(along))
    order = np.arange(count)
    wanted = np.interp(np.linspace(along[0], along[-1], count), along, np.arange(len(along))).round().astype(int)
    wanted[0], wanted[-1] = 0, len(along) - 1
    return np.minimum(np.maximum.accumulate(wanted - order), len(along) - count) + order


def logarithmic(times: Array) -> Array:
    """Of a clock that may start from 0."""
    return np.log(times - times[0] + (times[1] - times[0] if len(times) > 1 else 1))


class Direction(NamedTuple):
    settings: Look
    best: Callable[[], float]  # the time of the moment called best

    def time_of(self, moment: Moment) -> float:
        if isinstance(moment, str):
            return self.best() if moment == "best" else -math.inf if moment == "start" else math.inf
        return moment

    @property
    def most(self) -> int:
        """How many pictures there may be. In a set running time, each gets the same whole number of ticks."""
        settings, fps = self.settings, self.settings.fps or FPS
        if not settings.seconds:
            return settings.frames
        pauses = [*end_seconds(settings.seconds), *(reading_seconds(one.text) for one in settings.captions)]
        ticks = max(1, round(settings.seconds * fps) - sum(math.ceil(pause * fps) for pause in pauses))
        moving = ticks // math.ceil(ticks / max(1, settings.frames - 2))
        return min(settings.frames, moving + 2) if ticks > 1 else 2  # with the first picture and the last

    def chosen(self, times: Array, automatic: Callable[[int], Array], spare: int = 0) -> Array:
        """Indices among rising times, with those of the named moments. `automatic` chooses some at the usual pace.

        `spare` pictures are left for the caller to add.
        """
        wanted = [self.time_of(moment) + 1e-9 for moment in self.settings.named_moments]
        named = set((times.searchsorted(wanted, side="right") - 1).clip(0).tolist())
        most = max(2, self.most - spare)
        count = most if len(times) <= most else max(2, most - len(named - {0, len(times) - 1}))
        if self.settings.pace == "log" and len(times) > count:  # the first steps are wanted often, and so held longer
            along = logarithmic(times)
            picked = np.interp(np.linspace(along[0], along[-1], count), along, np.arange(len(times))).round()
        else:
            picked = automatic(count) if self.settings.pace == "auto" else spread(times, count)
        return np.union1d(picked, list(named)).astype(int)

    def shares(self, times: Array) -> Array | None:
        """At a logarithmic pace the first steps want more time than one picture each gives them."""
        if self.settings.pace != "log" or len(times) < 3:
            return None
        return np.diff(logarithmic(times), append=logarithmic(times)[-1] + 1e-9)

    def applied(self, timeline: Timeline) -> Timeline:
        """With the captions, the stills and the running time."""

        def picture_at(moment: Moment, flag: str) -> int:
            if not isinstance(moment, str) and moment > timeline.end + 1e-9:
                time, end = brief(moment, 8), brief(timeline.end, 8)
                raise InputError(f"{flag} names {time}, but this scene's clock ends at {end}. Name an earlier moment.")
            if not isinstance(moment, str) and moment < timeline.start - 1e-9:
                time, start = brief(moment, 8), brief(timeline.start, 8)
                raise InputError(f"{flag} names {time}, but this scene's clock starts at {start}. Name a later moment.")
            return timeline.picture_at(self.time_of(moment))

        captions: dict[int, str] = {}
        for caption in self.settings.captions:
            picture = picture_at(caption.when, "--caption")
            captions[picture] = f"{captions[picture]}\n{caption.text}" if picture in captions else caption.text
        stills = list(dict.fromkeys(picture_at(moment, "--at") for moment in self.settings.at))
        directed = replace(timeline, captions=captions, stills=stills, seconds=self.settings.seconds)
        holds = directed.holds(self.settings.fps or FPS)  # refused now if the pauses take too long
        moving = sum(hold for picture, hold in enumerate(holds[1:-1], 1) if picture not in captions)
        if directed.seconds and captions and moving < (self.settings.fps or FPS):
            note("The pauses leave under a second for the run itself. Raise --seconds to see more of it.")
        return directed
