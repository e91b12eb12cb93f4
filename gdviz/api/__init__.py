"""The public calls, a file each: check the settings, compute a result, and choose a layout for it."""
