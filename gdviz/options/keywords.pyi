# Written by tools/make_stubs.py from options/settings.py.
from collections.abc import Iterable, Mapping
from typing import TypedDict

class LookKeywords(TypedDict, total=False):
    fps: float | str | None
    loop: int | str | None
    max_size: int | str | None
    size: int | str | Iterable[int] | None
    frames: int | str | None
    title: str | None
    subtitle: str | None
    header: bool | None
    captions: str | Iterable[str] | Mapping[float | str, str] | None
    seconds: float | str | None
    pace: str | None
    at: float | str | Iterable[float | str] | None
    theme: object
    lang: str | None
    panels: object

class AnyKeywords(TypedDict, total=False):
    fps: float | str | None
    loop: int | str | None
    max_size: int | str | None
    size: int | str | Iterable[int] | None
    frames: int | str | None
    title: str | None
    subtitle: str | None
    header: bool | None
    captions: str | Iterable[str] | Mapping[float | str, str] | None
    seconds: float | str | None
    pace: str | None
    at: float | str | Iterable[float | str] | None
    theme: object
    lang: str | None
    panels: object
    seed: int | str | None
    label: str | None
    encoding: str | None
    column_names: str | bool | None
    features: str | Iterable[object] | None
    classes: str | Iterable[object] | None
    test: object
    loss: str | None
    xlim: str | Iterable[float] | None
    ylim: str | Iterable[float] | None
    arrows: bool | None
    model: object
    steps: int | str | None
    epochs: float | str | None
    degree: int | str | None
    l2: float | str | None
    standardize: bool | None
    shuffle: bool | None
    start: float | str | Iterable[float] | None
    optimizer: object
    optimizers: object
    vary: str | Iterable[str] | Mapping[str, Iterable[object]] | None
    seeds: int | str | None
    tune: bool | None
    view: str | None
    camera: str | Iterable[float] | None
    spin: float | str | None
    out_dir: object
    search: object
    trials: int | str | None
    thresholds: float | str | Iterable[float] | None
    thresholds_in: int | str | None
    metric: object
    order: str | Iterable[object] | None
    fold: str | None
    id: str | None
    drop: str | Iterable[object] | None
    params: str | Iterable[str] | Mapping[str, object] | None
    folds: int | str | None
    group: str | None
    readings: object
    prediction: str | Iterable[str] | None
    apply: object
