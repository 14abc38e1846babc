format: 1
name: resnet50_food101
summary: FoodNet's ResNet-50
architecture: resnet50
input: {size: 224, resize: center, crop: 0.875, equalize: true}
classes: food101
data: ImageNet (the backbone); Food-101, with SigLIP 2's soft labels
terms: Research (Food-101, ImageNet)
recipes:
  shipped:
    backbone: resnet50_a1
    standalone: true
    stages:
      - task: head
        teacher: siglip2_b16_food101
        data: &sets
          - {path: food-101, per_class: 80, distil: 0.5}
          - {path: food-101, per_class: 160, weight: 0.5}
