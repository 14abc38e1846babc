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
- {file: locrec_resnet50_food101-e495b4d5e44f.safetensors, sha256: e495b4d5e44fe91d4bd05d76267a9722c5956ce04abfce85da3e8ecb7d37098c}
scores:
  food-101: {photos: 1769, top1: 72.75, top5: 89.17, top10: 93.81, calibration_error: 4.63, ran_as: mxnet int8}
  uecfood100: {photos: 130, box_precision: 69.82, box_recall: 79.46, box_accuracy: 59.15, named_accuracy: 11.21, ran_as: mxnet
      int8}
speed: 35
