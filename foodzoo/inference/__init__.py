"""From photos to results: the predictor, its engines, and export."""
