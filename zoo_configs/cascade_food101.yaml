format: 1
name: cascade_food101
summary: DINOv2 where it is sure, SigLIP 2 for the rest
architecture: cascade
input: {size: 224, resize: center, crop: 0.875}
classes: food101
members: {small: dinov2_s14_food101, large: siglip2_b16_food101}
data: As its members
terms: Research (Food-101); the backbones are Apache-2.0
recipes:
  shipped:
    stages:
      - {task: threshold, data: [{path: food-101}], settings: {handed_on: 0.24}}
weights:
- {file: cascade_food101-c02dd4d68361.safetensors, sha256: c02dd4d6836143490bff623d26b523931b17d2d9997894a45fd2b9f0843fb4f7}
