"""The default: minibatch SGD learns to tell three irises apart."""

import gdviz

scene = gdviz.boundary("iris")
