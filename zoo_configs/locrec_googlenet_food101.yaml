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
- {file: locrec_googlenet_food101-70311aa092e3.safetensors, sha256: 70311aa092e316ccd6bb689f79ab9371b7e6c10d065b990b9e4bf8dd8f1c2fec}
scores:
  food-101: {photos: 1769, top1: 55.49, top5: 80.94, top10: 87.58, calibration_error: 3.41, ran_as: mxnet int8}
  uecfood100: {photos: 130, box_precision: 69.46, box_recall: 78.11, box_accuracy: 58.15, named_accuracy: 9.36, ran_as: mxnet
      int8}
speed: 56
