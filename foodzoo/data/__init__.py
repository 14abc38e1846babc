"""Photos, label lists and data sets, as users really have them."""
