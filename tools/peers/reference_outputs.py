"""Print transformers' outputs for a fixed picture and text: tests/models/reference.json, which proves the ports."""

import json

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

SIGLIP, TEXT = "google/siglip2-base-patch16-224", "a photo of käsespätzle 親子丼, a type of food."
pixels = torch.tensor(np.sin(np.arange(3 * 224 * 224).reshape(1, 3, 224, 224) / 97), dtype=torch.float32)

with torch.inference_mode():
    tokens = AutoModel.from_pretrained("facebook/dinov2-small")(pixels).last_hidden_state[0]
    ids = AutoTokenizer.from_pretrained(SIGLIP)([TEXT], padding="max_length", max_length=64, return_tensors="pt")
    both = AutoModel.from_pretrained(SIGLIP)(input_ids=ids["input_ids"], pixel_values=pixels)
outputs = {
    "dinov2_s14_food101": torch.cat([tokens[0], tokens[1:].mean(0)]),
    "siglip2_b16_food101": both.image_embeds[0],
    TEXT: both.text_embeds[0],
}
print(json.dumps({name: [round(value, 6) for value in output[::8].tolist()] for name, output in outputs.items()}))
