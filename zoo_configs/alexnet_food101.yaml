format: 1
name: alexnet_food101
summary: FoodNet's AlexNet, with its two wide layers as low-rank factors
architecture: alexnet
input: {size: 224, resize: center, crop: 0.875, equalize: true}
classes: food101
options: {rank: 256}
data: Food-101, from scratch, with SigLIP 2's soft labels
terms: Research (Food-101)
recipes:
  shipped:
    options: {training_form: true}
    stages:
      - {task: classify, data: [{path: food-101-64px}], size: 96, min_crop: 0.6, jitter: 0, batch: 256, steps: 450, rate: 0.003, weight_decay: 0.05}
      - task: classify
        teacher: siglip2_b16_food101
        data:
          - {path: food-101, per_class: 80, distil: 0.6}
          - {path: food-101, weight: 0.5}
          - {path: food-101-64px, weight: 0.5}
        min_crop: 0.5
        jitter: 0.1
        batch: 128
        steps: 160
        rate: 0.0015
        weight_decay: 0.05
      - {task: temperature, data: [{path: food-101}]}
  paper:
    imagenet: alexnet
    architecture_options: {rank: null}
    stages:
      - {task: classify, optimizer: sgd, batch: 128, epochs: 16, rate: 0.001, weight_decay: 0.0005, decay: 1, decay_every: 1, balance: 0}
      - {task: temperature}
