format: 1
name: googlenet_gap_food
summary: Food or not, and the first paper's Food Activation Map with its boxes
architecture: googlenet_gap
input: {size: 224, resize: stretch, equalize: true}
classes: [non-food, food]
options:
  boxes: {threshold: 0.4, min_size: 0.02, expansion: 0.4}
data: >-
  From scratch: Food-101 and its boxes, UEC FOOD 100, Indian Food Images, Asian close-ups, canteen trays, ECUSTFD and
  non-food photos. Missing boxes are model-labelled by dishnet
terms: Non-commercial research (UEC FOOD, Food-101)
recipes:
  shipped:
    parent: googlenet_food101
    options: {training_rank: 96}
    stages:
      - task: activation
        teacher: dishnet
        data: &sets
          - {path: uecfood100, weight: 2.5}
          - {path: boxes/canteen-trays, weight: 0.4, complete: true}
          - {path: boxes/uec-stretched, weight: 1.3}
          - {path: boxes/fruit-on-table, weight: 0.2, complete: true}
          - {path: food-101, weight: 1.4, per_class: 40}
          - {path: indian, weight: 0.4}
          - {path: nonfood, weight: 4, label: non-food}
        size: 128
        batch: 64
        steps: 420
        rate: 0.002
        weight_decay: 0.05
        settings: {map_weight: 1}
      - {task: activation, teacher: dishnet, data: *sets, batch: 32, steps: 300, rate: 0.001, weight_decay: 0.05, settings: {map_weight: 1.5}}
      - task: food_decision
        data:
          - {path: food-101, per_class: 35, weight: 2}
          - {path: uecfood100}
          - {path: boxes/canteen-trays, weight: 0.3}
          - {path: boxes/fruit-on-table, weight: 0.3}
          - {path: indian, per_class: 5, weight: 0.4}
          - {path: nonfood, weight: 4, label: non-food}
        cache: 1500
  paper:
    imagenet: googlenet
    input: {equalize: false}
    stages:
      - task: classify
        data:
          - {path: food-101, label: food}
          - {path: ilsvrc-food, label: food}
          - {path: VOC2012, label: non-food, proposals: 50, weight: 2}
        optimizer: sgd
        batch: 50
        steps: 24000
        rate: 0.001
        decay: 0.1
        decay_every: 6000
weights:
- {file: googlenet_gap_food-ced151010655.safetensors, sha256: ced1510106551e820a0ffcf252ab74213248df1ff3c5202d6ce3547424af0f9d}
int8:
  keep_float: []
  ranges:
    images: [-2.118, 2.64]
    conv1.0.op6__output: [0.0, 12.7]
    conv2.0.op13__output: [0.0, 9.01]
    conv3.0.op19__output: [0.0, 11.74]
    inception3a.0.0.0.op26__output: [0.0, 8.038]
    inception3a.1.0.0.op32__output: [0.0, 8.018]
    inception3a.1.1.0.op38__output: [0.0, 6.976]
    inception3a.2.0.0.op44__output: [0.0, 6.638]
    inception3a.2.1.0.op50__output: [0.0, 7.14]
    inception3a.3.1.0.op57__output: [0.0, 6.122]
    inception3b.0.0.0.op64__output: [0.0, 7.229]
    inception3b.1.0.0.op70__output: [0.0, 7.304]
    inception3b.1.1.0.op76__output: [0.0, 8.424]
    inception3b.2.0.0.op82__output: [0.0, 6.039]
    inception3b.2.1.0.op88__output: [0.0, 8.117]
    inception3b.3.1.0.op95__output: [0.0, 7.657]
    inception4a.0.0.0.op103__output: [0.0, 8.124]
    inception4a.1.0.0.op109__output: [0.0, 6.614]
    inception4a.1.1.0.op115__output: [0.0, 7.358]
    inception4a.2.0.0.op121__output: [0.0, 5.93]
    inception4a.2.1.0.op127__output: [0.0, 4.902]
    inception4a.3.1.0.op134__output: [0.0, 5.913]
    inception4b.0.0.0.op141__output: [0.0, 8.161]
    inception4b.1.0.0.op147__output: [0.0, 7.293]
    inception4b.1.1.0.op153__output: [0.0, 6.947]
    inception4b.2.0.0.op159__output: [0.0, 8.047]
    inception4b.2.1.0.op165__output: [0.0, 10.48]
    inception4b.3.1.0.op172__output: [0.0, 6.238]
    inception4c.0.0.0.op179__output: [0.0, 9.182]
    inception4c.1.0.0.op185__output: [0.0, 8.441]
    inception4c.1.1.0.op191__output: [0.0, 8.682]
    inception4c.2.0.0.op197__output: [0.0, 7.148]
    inception4c.2.1.0.op203__output: [0.0, 8.0]
    inception4c.3.1.0.op210__output: [0.0, 6.971]
    inception4d.0.0.0.op217__output: [0.0, 10.55]
    inception4d.1.0.0.op223__output: [0.0, 9.049]
    inception4d.1.1.0.op229__output: [0.0, 8.447]
    inception4d.2.0.0.op235__output: [0.0, 9.238]
    inception4d.2.1.0.op241__output: [0.0, 9.125]
    inception4d.3.1.0.op248__output: [0.0, 7.905]
    inception4e.0.0.0.op255__output: [0.0, 11.44]
    inception4e.1.0.0.op261__output: [0.0, 8.36]
    inception4e.1.1.0.op267__output: [0.0, 8.098]
    inception4e.2.0.0.op273__output: [0.0, 7.21]
    inception4e.2.1.0.op279__output: [0.0, 7.206]
    inception4e.3.1.0.op286__output: [0.0, 8.722]
    kernels.op290__output: [0.0, 10.32]
  default: true
  float32_and_int8:
    box_accuracy on uecfood100: [58.52, 58.42]
    box_accuracy on canteen-trays: [41.03, 41.03]
    box_accuracy on table-scenes: [5.97, 5.97]
    food_or_not on food against non-food: [97.16, 97.09]
scores:
  food-101: {photos: 1769, ran_as: mxnet int8}
  uecfood100: {photos: 130, box_precision: 68.8, box_recall: 79.46, box_accuracy: 58.42, ran_as: mxnet int8}
  canteen-trays: {photos: 94, box_precision: 85.99, box_recall: 43.97, box_accuracy: 41.03, ran_as: mxnet int8}
  table-scenes: {photos: 80, box_precision: 55.77, box_recall: 6.26, box_accuracy: 5.97, ran_as: mxnet int8}
  food against non-food: {photos: 2425, food_or_not: 97.09, ran_as: mxnet int8}
speed: 130
