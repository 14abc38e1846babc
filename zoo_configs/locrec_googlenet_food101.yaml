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
- {file: locrec_googlenet_food101-4a71e80ba439.safetensors, sha256: 4a71e80ba4396b5018983f8a9429f90e8f2ac31ecd04b69ebff192ef32cbc3da}
scores:
  food-101: {photos: 1769, top1: 40.51, top5: 68.62, top10: 79.64, calibration_error: 4.5, ran_as: mxnet int8}
  uecfood100: {photos: 130, box_precision: 69.64, box_recall: 78.79, box_accuracy: 58.65, named_accuracy: 6.21, ran_as: mxnet
      int8}
speed: 29
