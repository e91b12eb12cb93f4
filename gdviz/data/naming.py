"""What a table's columns, classes and rows are called in a picture."""

import re

from gdviz.data.cells import is_unit
from gdviz.data.table import Table
from gdviz.wording.words import Words


def caption(table: Table, name: object, say: Words) -> str:
    """What a column or a class is called in a picture. Only built-in names are translated."""
    if table.built_in:
        return say(table.built_in.captions.get(str(name), str(name)))
    return str(name)


def counted(table: Table, rows: int, say: Words) -> str:
    return say(table.built_in.counted, n=rows) if table.built_in else say("{n} rows", n=rows)


def column_caption(table: Table, name: str, say: Words) -> str:
    return caption(table, name, say) if table.reading.has_header else say("Column {name}", name=name)


def without_unit(name: str) -> str:
    """`Mass (g)` as `Mass`. Other brackets, as in `Income (log)` and `ln(h)`, are part of the name."""
    found = re.fullmatch(r"(.+?)(?: [(\[]| ?（)(.+)[)\]）]", name)
    return found[1] if found and is_unit(found[2]) else name
