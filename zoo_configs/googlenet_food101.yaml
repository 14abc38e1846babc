format: 1
name: googlenet_food101
summary: FoodNet's GoogLeNet, and the first paper's recogniser
architecture: googlenet
input: {size: 224, resize: center, crop: 0.875, equalize: true}
classes: food101
recipes:
  shipped:
    stages:
      - {task: classify, data: [{path: food-101-64px}], size: 64, min_crop: 0.6, jitter: 0, batch: 192, steps: 1500, rate: 0.004, weight_decay: 0.05}
