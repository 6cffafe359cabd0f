"""The monitor's plugins. Loading a recipe imports them, so they import scipy only when they run."""
