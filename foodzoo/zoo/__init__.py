"""From a model's name to its config, its weights and its block."""
