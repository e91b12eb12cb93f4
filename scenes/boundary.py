"""Three classes

Softmax regression gives each class a score. This is what `gdviz boundary` makes with no arguments.
"""

import gdviz

scene = gdviz.boundary("iris")
