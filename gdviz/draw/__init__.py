"""What pictures are drawn with: the page and its pens, boxes, axes, text, themes, and parts that panels share."""
