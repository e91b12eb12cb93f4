"""An animation turned into pixels, then into files. One module for each format."""
