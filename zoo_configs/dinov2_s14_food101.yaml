format: 1
name: dinov2_s14_food101
summary: A small, quick recogniser, and the backbone of `foodzoo teach`
architecture: dinov2
input: {size: 224, resize: center, crop: 0.875}
classes: food101
data: LVD-142M (the backbone); Food-101, with SigLIP 2's soft labels
terms: Research (Food-101); the backbone is Apache-2.0
recipes:
  shipped:
    backbone: dinov2_s14
    storage: float16
    stages:
      - task: head
        teacher: siglip2_b16_food101
        data:
          - {path: food-101, per_class: 80, distil: 0.7}
          - {path: food-101, per_class: 250, weight: 0.5}
weights:
- {backbone: dinov2_s14}
- {file: dinov2_s14_food101-cb0e20b92804.safetensors, sha256: cb0e20b928040ccb7e3d4b614f19e38396815039143f0aeab4e8000c037cf4c3}
int8:
  keep_float: [contract]
