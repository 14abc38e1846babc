format: 1
name: googlenet_food101
summary: FoodNet's GoogLeNet, and the first paper's recogniser
architecture: googlenet
input: {size: 224, resize: center, crop: 0.875, equalize: true}
classes: food101
data: Food-101, from scratch, with SigLIP 2's soft labels
terms: Research (Food-101)
recipes:
  shipped:
    stages:
      - {task: classify, data: [{path: food-101-64px}], size: 64, min_crop: 0.6, jitter: 0, batch: 192, steps: 700, rate: 0.004, weight_decay: 0.05}
      - task: classify
        teacher: siglip2_b16_food101
        data:
          - {path: food-101, per_class: 80, distil: 0.6, weight: 0.7}
          - {path: food-101, weight: 0.3}
          - {path: food-101-64px}
        size: 128
        min_crop: 0.5
        jitter: 0.1
        batch: 96
        steps: 220
        rate: 0.002
        weight_decay: 0.05
      - task: classify
        teacher: siglip2_b16_food101
        data:
          - {path: food-101, per_class: 80, distil: 0.6}
          - {path: food-101, weight: 0.4}
        min_crop: 0.5
        jitter: 0.1
        batch: 48
        steps: 70
        rate: 0.0007
        weight_decay: 0.05
      - {task: temperature, data: [{path: food-101}]}
  paper:
    imagenet: googlenet
    stages:
      - {task: classify, optimizer: sgd, batch: 16, steps: 448000, rate: 0.001, weight_decay: 0.0002, decay: 0.5, decay_every: 50000, balance: 0}
      - {task: temperature}
  foodnet:
    imagenet: googlenet
    stages:
      - {task: classify, optimizer: sgd, batch: 64, epochs: 20, rate: 0.001, weight_decay: 0.0005, decay: 1, decay_every: 1, balance: 0}
      - {task: temperature}
  svm:
    parent: googlenet_food101
    stages:
      - {task: svm, data: [{path: food-101, per_class: 80}]}
weights:
- {file: googlenet_food101-45177d430c59.safetensors, sha256: 45177d430c5918c06c41fcac90a2e0aff5eed76383aea2a78090eb55790ecf83}
