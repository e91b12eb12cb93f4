"""Precision against recall, at every threshold."""

from functools import partial

from gdviz.draw.page import Page
from gdviz.grading.study import Study
from gdviz.options.settings import Look
from gdviz.panels.tracing import draw_rates, two_class_searches
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline


def slot(page: Page, study: Study, timeline: Timeline, settings: Look) -> Slot:
    views, say = two_class_searches(page, study, timeline, "precision-recall"), page.say
    names = say("Recall"), say("Precision")
    draw = partial(
        draw_rates, views, say("Precision and recall"), names, lambda counts: (counts.recall, counts.precision)
    )
    return Slot(draw, Span(220, 3), Span(175, 2.4))
