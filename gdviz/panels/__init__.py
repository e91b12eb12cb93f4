"""One module for each thing on screen. A panel draws its fixed parts once and adds a painter for the rest."""
