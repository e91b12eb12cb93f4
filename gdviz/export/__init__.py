"""An ArtistAnimation turned into pixels, then into files. One module for each format."""
