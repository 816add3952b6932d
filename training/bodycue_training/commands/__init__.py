"""The commands that this package adds to `bodycue`. They import the training stack only when they run."""
