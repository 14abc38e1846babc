format: 1
name: locrec_resnet50_food101
summary: The first paper's pipeline, with ResNet-50 naming each box
architecture: locrec
input: {size: 448, resize: stretch}
classes: food101
members: {localiser: googlenet_gap_food, recogniser: resnet50_food101}
data: As its members
terms: Non-commercial research (UEC FOOD, Food-101)
recipes:
  shipped:
    stages:
      - task: non_food
        data:
          - {path: food-101, per_class: 20, weight: 3}
          - {path: uecfood100, label: fried_rice, weight: 1}  # any dish's name marks a crop as food
          - {path: nonfood, label: non-food, per_class: 800, proposals: 1}
weights:
- {file: locrec_resnet50_food101-8f36ff88582c.safetensors, sha256: 8f36ff88582cb3bcaf8cec5e6ab8eafc2ff113f516b5e3767a79ab6c47d57e70}
scores:
  food-101: {photos: 1769, top1: 52.35, top5: 75.49, top10: 84.34, calibration_error: 5.99, ran_as: mxnet int8}
  uecfood100: {photos: 130, box_precision: 69.62, box_recall: 79.46, box_accuracy: 59.0, named_accuracy: 9.09, ran_as: mxnet
      int8}
speed: 25
