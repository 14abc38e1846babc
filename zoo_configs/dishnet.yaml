format: 1
name: dishnet
summary: Boxes and names every dish, drink and piece of tableware in one pass
architecture: dishnet
input: {size: 280, resize: stretch}
classes: dishnet
options: {tableware: [cup, glass, bottle, bowl], threshold: 0.4, max_inside: 0.8, unsure: 0.2}
synonyms:
  ayam goreng: fried_chicken
  beef steak: steak
  bun: steamed_bun
  donut: donuts
  doughnut: donuts
  egg sunny-side up: fried_egg
  fired dough twist: fried_dough_twist
  ginger pork saute: ginger_pork
  hambarg steak: hamburg_steak
  jiaozi: gyoza
  kinpira-style sauteed burdock: kinpira_burdock
  litchi: lychee
  nasi goreng: fried_rice
  omelet: omelette
  pork miso soup: miso_soup
  qiwi: kiwi
  ramen noodle: ramen
  rolled omelet: omelette
  sirloin cutlet: pork_cutlet
  steamed meat dumpling: dumplings
  wine glass: glass
data: >-
  LVD-142M (the backbone); Food-101 and its boxes, UEC FOOD 100, Indian Food Images, Asian close-ups, canteen trays,
  ECUSTFD and non-food photos. Tableware boxes are model-labelled by DETR, and drinks' and unnamed dishes' names by SigLIP 2
terms: Non-commercial research (UEC FOOD, Food-101); the backbone is Apache-2.0
recipes:
  shipped:
    backbone: dinov2_s14
    storage: float16
    stages:
      - task: boxes
        data: &sets
          - {path: uecfood100, weight: 3}
          - {path: boxes/canteen-trays, weight: 1, complete: true, named: false}
          - {path: boxes/food-101, weight: 1.2}
          - {path: boxes/asian-closeups, weight: 0.4, complete: true}
          - {path: boxes/uec-stretched, weight: 1.3, named: false}
          - {path: boxes/fruit-on-table, weight: 0.6, complete: true}
          - {path: boxes/tableware, weight: 1.2, kind: tableware, complete: true}
          - {path: food-101, weight: 1.2, per_class: 80}
          - {path: indian, weight: 0.6}
          - {path: nonfood, weight: 0.8, label: non-food, per_class: 2000}
        cache: 9000
        steps: 1500
        rate: 0.004
        weight_decay: 0.05
      - {task: dish_names, data: *sets, cache: 9000, teacher: siglip2_b16_food101}
      # The names again, with more drinks. So many close-ups of cups would teach the food decision to accept any object.
      - task: dish_names
        settings: {close_ups: 150, names_only: true}
        data:
          - {path: uecfood100, weight: 3}
          - {path: boxes/canteen-trays, weight: 1, named: false}
          - {path: boxes/food-101, weight: 1.2}
          - {path: boxes/asian-closeups, weight: 0.4}
          - {path: boxes/uec-stretched, weight: 1.3, named: false}
          - {path: boxes/fruit-on-table, weight: 0.6}
          - {path: boxes/tableware, weight: 1, kind: tableware}
          - {path: boxes/drinks, weight: 0.6, kind: tableware}
          - {path: food-101, weight: 1.2, per_class: 80}
          - {path: indian, weight: 0.6}
          - {path: nonfood, weight: 0.8, label: non-food, per_class: 2000}
        cache: 9000
        teacher: siglip2_b16_food101
  # A trial of the boxes alone. It keeps the shipped names and food decision, and starts the box head anew.
  without_trays:
    parent: dishnet
    reset: finder
    stages:
      - {task: boxes, data: *sets, cache: 9000, steps: 700, rate: 0.004, weight_decay: 0.05, settings: {without: canteen-trays}}
  own:
    parent: dishnet
    classes_from_data: [food]
    storage: float16
    stages:
      - {task: boxes, cache: 1500, steps: 400, rate: 0.001, weight_decay: 0.05}
      - {task: dish_names, cache: 1500}
weights:
- {backbone: dinov2_s14}
- {file: dishnet-ef4b2689eb0e.safetensors, sha256: ef4b2689eb0e6cb6b571abebd4d50e20b5882cd5b320ff203f628591099e4ebe}
int8:
  keep_float: [contract, s\.0\., 's\.[12]\.mlp']
  bfloat16: true
  ranges:
    op26__output: [-21.33, 20.76]
    layers.1.qkv.op29__output: [-12.66, 12.87]
    op32__output: [-3.698, 3.631]
    layers.1.project.op35__output: [-0.9913, 0.272]
    op49__output: [-21.06, 22.44]
    layers.2.qkv.op52__output: [-11.18, 11.48]
    op55__output: [-2.593, 2.833]
    layers.2.project.op58__output: [-0.8528, 0.5095]
    op72__output: [-32.54, 32.81]
    layers.3.qkv.op75__output: [-38.55, 36.87]
    op78__output: [-2.884, 2.877]
    layers.3.project.op81__output: [-0.2669, 0.1701]
    op85__output: [-16.18, 32.03]
    layers.3.mlp.expand.op88__output: [-0.17, 3.403]
    op95__output: [-16.04, 22.45]
    layers.4.qkv.op98__output: [-8.1, 7.779]
    op101__output: [-2.74, 2.72]
    layers.4.project.op104__output: [-0.3185, 0.1927]
    op108__output: [-15.95, 32.32]
    layers.4.mlp.expand.op111__output: [-0.17, 3.894]
    op118__output: [-16.44, 19.38]
    layers.5.qkv.op121__output: [-8.96, 8.972]
    op124__output: [-2.259, 2.371]
    layers.5.project.op127__output: [-0.8478, 0.2426]
    op131__output: [-14.23, 32.85]
    layers.5.mlp.expand.op134__output: [-0.17, 3.945]
    op141__output: [-16.48, 23.1]
    layers.6.qkv.op144__output: [-7.202, 8.106]
    op147__output: [-3.274, 2.946]
    layers.6.project.op150__output: [-1.326, 0.3618]
    op154__output: [-19.24, 35.07]
    layers.6.mlp.expand.op157__output: [-0.17, 4.706]
    op164__output: [-20.33, 19.6]
    layers.7.qkv.op167__output: [-8.47, 8.157]
    op170__output: [-1.943, 2.438]
    layers.7.project.op173__output: [-1.793, 0.5527]
    op177__output: [-19.81, 18.32]
    layers.7.mlp.expand.op180__output: [-0.17, 9.591]
    op187__output: [-19.53, 22.85]
    layers.8.qkv.op190__output: [-9.784, 7.967]
    op193__output: [-3.654, 2.972]
    layers.8.project.op196__output: [-2.298, 1.182]
    op200__output: [-24.14, 21.69]
    layers.8.mlp.expand.op203__output: [-0.17, 4.96]
    op210__output: [-26.87, 26.02]
    layers.9.qkv.op213__output: [-9.797, 9.333]
    op216__output: [-2.691, 2.843]
    layers.9.project.op219__output: [-2.115, 1.361]
    op223__output: [-20.57, 23.38]
    layers.9.mlp.expand.op226__output: [-0.17, 10.6]
    op233__output: [-21.31, 31.85]
    layers.10.qkv.op236__output: [-9.876, 10.24]
    op239__output: [-2.248, 2.873]
    layers.10.project.op242__output: [-3.587, 1.418]
    op246__output: [-25.04, 28.95]
    layers.10.mlp.expand.op249__output: [-0.17, 6.175]
    op256__output: [-17.9, 34.53]
    layers.11.qkv.op259__output: [-19.46, 15.89]
    op262__output: [-3.082, 3.76]
    layers.11.project.op265__output: [-13.71, 6.39]
    op269__output: [-19.21, 15.66]
    layers.11.mlp.expand.op272__output: [-0.17, 4.209]
  default: true
  float32_and_int8:
    top1 on food-101: [79.6, 79.58]
    box_accuracy on uecfood100: [61.9, 61.9]
    box_accuracy on canteen-trays: [85.04, 85.38]
    box_accuracy on table-scenes: [13.98, 14.36]
    food_or_not on food against non-food: [99.81, 99.71]
scores:
  food-101: {photos: 1769, top1: 79.58, top5: 92.92, top10: 95.62, calibration_error: 8.01, ran_as: mxnet int8}
  uecfood100: {photos: 130, box_precision: 65.47, box_recall: 91.92, box_accuracy: 61.9, named_accuracy: 47.22, ran_as: mxnet
      int8}
  canteen-trays: {photos: 94, box_precision: 89.3, box_recall: 95.11, box_accuracy: 85.38, named_accuracy: 5.84, ran_as: mxnet
      int8}
  table-scenes: {photos: 80, box_precision: 45.98, box_recall: 17.28, box_accuracy: 14.36, named_accuracy: 6.88, ran_as: mxnet
      int8}
  food against non-food: {photos: 2425, food_or_not: 99.71, ran_as: mxnet int8}
speed: 29
