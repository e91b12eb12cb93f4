"""The optimizers and the budget that each kind of scene on data gets by default."""

import math
from collections.abc import Sequence
from dataclasses import replace

from gdviz.data.dataset import Dataset
from gdviz.options import limits
from gdviz.options.settings import CompareSettings, OneRunSettings, Training
from gdviz.report import note
from gdviz.reuse import Cache
from gdviz.solver.descent import DEFAULT_STEPS, NETWORK_STEPS, Descent, budgeted
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.models.spec import usual_optimizer
from gdviz.solver.optimizers.second_order import LBFGS
from gdviz.solver.optimizers.spec import OptimizerSpec, specs_of
from gdviz.solver.problem import loss_for, model_for, problem_of
from gdviz.solver.training import train
from gdviz.solver.variants import Variant, optimizer_to_vary, variants_of, with_network_if_varied

_FIT_STEPS = 80
_NEWTON_STEPS, _LBFGS_STEPS = (10, 40), (30, 300)  # for a linear model and for a network
_MOST_STEPS = 100_000
_FEWEST_EPOCHS = _FEWEST_STEPS = 8


def _single_scene(dataset: Dataset, settings: Training) -> tuple[str, int]:
    """The optimizer and the steps that suit the model and the label."""
    model, built_in = model_for(dataset.table, settings), dataset.table.built_in
    optimizer = usual_optimizer(model, loss_for(dataset, settings))
    if model.is_network:
        return optimizer, NETWORK_STEPS
    if dataset.is_continuous:
        return (built_in and built_in.optimizer) or optimizer, (built_in and built_in.steps) or _FIT_STEPS
    return optimizer, DEFAULT_STEPS


def _steps_for(spec: OptimizerSpec, usual: int, dataset: Dataset, settings: Training) -> int:
    """Far fewer if it finds the length of its own steps. PyTorch's LBFGS does many of ours in one."""
    if not spec.has_natural_rate:
        return usual
    linear, network = _LBFGS_STEPS if isinstance(spec.optimizer, LBFGS) else _NEWTON_STEPS
    return network if model_for(dataset.table, settings).is_network else linear


def train_one(dataset: Dataset, settings: OneRunSettings, cache: Cache) -> DataExperiment:
    optimizer, steps = _single_scene(dataset, settings)
    spec = OptimizerSpec.of(settings.optimizer or optimizer)
    settings = budgeted(settings, _steps_for(spec, steps, dataset, settings))
    return train(dataset, [Variant(spec, settings)], cache, by_epoch=False)


def _epochs_of_a_step(dataset: Dataset, variant: Variant, cache: Cache) -> float:
    """Where the cost of a step is not known, one is tried."""
    rows = len(dataset.train)
    if variant.spec.is_first_order:
        return variant.spec.batch(rows) / rows
    objective = problem_of(dataset, variant.settings, cache).objective
    start = objective.model.usual_start(0) * (not objective.model.is_linear)
    *_, (*_, epochs) = Descent(objective, variant.spec.suited(objective), tuple(start), 1)
    return epochs


def train_by_epoch(dataset: Dataset, variants: Sequence[Variant], wanted: float, cache: Cache) -> DataExperiment:
    """For about so many epochs: enough for every run to take some steps, and too few for any to pass the most."""
    rows, smallest = len(dataset.train), min(one.spec.batch(limits.TABLE_ROWS) for one in variants)
    if rows > max(_MOST_STEPS, most := smallest * (_MOST_STEPS // _FEWEST_EPOCHS)):
        note(
            f"All runs get {_FEWEST_EPOCHS} epochs on a stratified sample of {most:,} of the {rows:,} rows;"
            " --epochs or --steps uses every row."
        )
        dataset, rows, wanted = cache.call(Dataset.sampled, dataset, most), most, _FEWEST_EPOCHS
    needed = _FEWEST_STEPS * max(_epochs_of_a_step(dataset, one, cache) for one in variants)
    wanted = wanted if wanted >= needed else math.ceil(needed)
    if (allowed := min(_MOST_STEPS // one.spec.steps_per_epoch(rows) for one in variants)) < wanted:
        note(f"Running {allowed} epochs, so that no run passes {_MOST_STEPS:,} steps; --epochs sets another budget.")
    epochs = min(allowed, wanted)
    return train(dataset, [replace(one, settings=replace(one.settings, epochs=epochs)) for one in variants], cache)


def train_varied(dataset: Dataset, settings: CompareSettings, cache: Cache) -> DataExperiment:
    """Each run as the single scene would make it, on the epoch clock if their batches differ."""
    settings, rows = with_network_if_varied(settings), len(dataset.train)
    optimizer, steps = _single_scene(dataset, settings)
    if not settings.optimizers and (other := optimizer_to_vary(optimizer, settings.vary)) != optimizer:
        note(f"Using {other}, which has that setting; --optimizer chooses another.")
        optimizer = other
    specs = specs_of(settings.optimizers or [optimizer])
    variants = variants_of(specs, settings)
    if len({one.spec.batch(rows) for one in variants}) > 1 and not (settings.steps or settings.epochs):
        if len(specs) > 1 and any(one.spec.usual_batch is None and "batch" not in one.spec.keys for one in variants):
            note(
                "Each optimizer has its own default batch, and all rows at once make fewer steps; batch=10 evens that."
            )
        usual = specs[0] if len(specs) == 1 else OptimizerSpec.of(optimizer)
        whole, rest = divmod(steps, usual.steps_per_epoch(rows))
        return train_by_epoch(dataset, variants, whole + rest * usual.batch(rows) / rows, cache)
    steps = max(_steps_for(spec, steps, dataset, settings) for spec in specs)
    return train(dataset, variants_of(specs, budgeted(settings, steps)), cache)
