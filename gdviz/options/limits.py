"""The sizes past which input is refused."""

from gdviz.errors import InputError

CLASSES = 20
GRADES = 100
FOLDS = 100
RUNS = 9
DEGREE = 10
TERMS = 1_000
LAYERS, NEURONS = 6, 256  # of the built-in network
PARAMETERS = 2_000_000  # of a user's module
HESSIAN = 500  # parameters
SEEDS = 30
STEPS = 10_000_000
TPE_TRIALS = 2_000
TRIALS = 100_000
FORMULA_LENGTH, FORMULA_DEPTH, FORMULA_EXPONENT = 500, 12, 1_000
FRAMES = 10_000
STILLS, CAPTIONS, CAPTION_LENGTH = 12, 50, 240
SECONDS = 600
PIXELS = 4_096
FEWEST_PIXELS = 160
# With a table at these three limits, `boundary` fits in 6 GB of memory.
TABLE_BYTES = 1_000_000_000
TABLE_ROWS = 10_000_000
TABLE_CELLS = 100_000_000


def within(count: float, limit: int, what: str, advice: str = "") -> None:
    """Refuse `count` of `what` if it is past `limit`."""
    if count > limit:
        raise InputError(f"{count:,.0f} {what} is past the limit of {limit:,}. {advice}".strip())
