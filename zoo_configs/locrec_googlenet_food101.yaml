format: 1
name: locrec_googlenet_food101
summary: The first paper's pipeline as published, with GoogLeNet naming each box
architecture: locrec
input: {size: 448, resize: stretch}
classes: food101
members: {localiser: googlenet_gap_food, recogniser: googlenet_food101}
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
- {file: locrec_googlenet_food101-48e78816132c.safetensors, sha256: 48e78816132cd3dae81d4f01c61b89bb55d634e5ce7f6e60dec022630011a3a7}
scores:
  food-101: {photos: 1769, top1: 58.6, top5: 81.55, top10: 89.29, calibration_error: 3.96, ran_as: mxnet int8}
  uecfood100: {photos: 130, box_precision: 70.69, box_recall: 78.79, box_accuracy: 59.39, named_accuracy: 9.41, ran_as: mxnet
      int8}
speed: 53
