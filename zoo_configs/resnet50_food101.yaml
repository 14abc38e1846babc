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
      - {task: balance, data: [{path: food-101, per_class: 1}]}
      - task: head
        teacher: siglip2_b16_food101
        data: &sets
          - {path: food-101, per_class: 80, distil: 0.5}
          - {path: food-101, per_class: 160, weight: 0.5}
  finetuned:
    parent: resnet50_food101
    stages:
      - {task: classify, data: *sets, teacher: siglip2_b16_food101, freeze: layer3, cache: 2, batch: 64, steps: 1500, rate: 0.001, weight_decay: 0.05}
      - {task: temperature, data: [{path: food-101}]}
  unequalized:
    backbone: resnet50_a1
    input: {equalize: false}
    stages:
      - {task: head, data: *sets, teacher: siglip2_b16_food101}
  paper:
    imagenet: resnet50_v1b
    stages:
      - {task: classify, optimizer: sgd, batch: 32, epochs: 20, rate: 0.001, weight_decay: 0.0005, decay: 1, decay_every: 1, balance: 0}
      - {task: temperature}
weights:
- {file: resnet50_food101-2fd1ede0fc22.safetensors, sha256: 2fd1ede0fc22398fca7dcfb21715b4b774b10ea3f24662efe672fe758c8f8166}
