"""Recipes, the one training loop, and the fitting of heads."""
