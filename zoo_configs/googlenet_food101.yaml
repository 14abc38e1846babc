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
      - {task: classify, data: [{path: food-101-64px}], size: 64, min_crop: 0.6, jitter: 0, batch: 192, steps: 1500, rate: 0.004, weight_decay: 0.05}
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
      - &longer
        task: classify
        teacher: siglip2_b16_food101
        data:
          - {path: food-101, per_class: 80, distil: 0.6, weight: 0.08}
          - {path: food-101, weight: 0.17}
          - {path: food-101-64px, weight: 0.75}
        balance: 0.3
        even_prior: true
        bfloat16: true
        size: 96
        min_crop: 0.5
        jitter: 0.1
        batch: 256
        steps: 1050
        rate: 0.0025
        weight_decay: 0.1
      - &sharper
        <<: *longer
        data:
          - {path: food-101, per_class: 80, distil: 0.6, weight: 0.33}
          - {path: food-101, weight: 0.42}
          - {path: food-101-64px, weight: 0.25}
        size: 176
        min_crop: 0.3
        batch: 128
        steps: 500
        rate: 0.0008
      - {<<: *longer, min_crop: 0.4, steps: 1200, rate: 0.0018}
      - {<<: *sharper, steps: 480, rate: 0.0006}
      - {<<: *longer, min_crop: 0.35, steps: 1600, rate: 0.0016}
      - {<<: *sharper, min_crop: 0.25, steps: 850, rate: 0.0006}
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
- {file: googlenet_food101-74c6ca32e5f0.safetensors, sha256: 74c6ca32e5f041ffb4d4f74d8fcab058610a0b4c54e776796df763f457d99e17}
int8:
  keep_float: [^conv1]
  ranges:
    op7__output: [0.0, 14.67]
    conv2.0.op13__output: [0.0, 7.673]
    conv3.0.op19__output: [0.0, 10.27]
    inception3a.0.0.0.op26__output: [0.0, 7.898]
    inception3a.1.0.0.op32__output: [0.0, 8.361]
    inception3a.1.1.0.op38__output: [0.0, 8.088]
    inception3a.2.0.0.op44__output: [0.0, 6.265]
    inception3a.2.1.0.op50__output: [0.0, 6.044]
    inception3a.3.1.0.op57__output: [0.0, 6.305]
    inception3b.0.0.0.op64__output: [0.0, 7.929]
    inception3b.1.0.0.op70__output: [0.0, 6.803]
    inception3b.1.1.0.op76__output: [0.0, 7.975]
    inception3b.2.0.0.op82__output: [0.0, 5.693]
    inception3b.2.1.0.op88__output: [0.0, 5.985]
    inception3b.3.1.0.op95__output: [0.0, 6.995]
    inception4a.0.0.0.op103__output: [0.0, 7.942]
    inception4a.1.0.0.op109__output: [0.0, 5.877]
    inception4a.1.1.0.op115__output: [0.0, 5.978]
    inception4a.2.0.0.op121__output: [0.0, 6.936]
    inception4a.2.1.0.op127__output: [0.0, 6.455]
    inception4a.3.1.0.op134__output: [0.0, 5.305]
    inception4b.0.0.0.op141__output: [0.0, 7.872]
    inception4b.1.0.0.op147__output: [0.0, 6.568]
    inception4b.1.1.0.op153__output: [0.0, 5.248]
    inception4b.2.0.0.op159__output: [0.0, 5.005]
    inception4b.2.1.0.op165__output: [0.0, 5.743]
    inception4b.3.1.0.op172__output: [0.0, 5.222]
    inception4c.0.0.0.op179__output: [0.0, 7.637]
    inception4c.1.0.0.op185__output: [0.0, 6.141]
    inception4c.1.1.0.op191__output: [0.0, 6.461]
    inception4c.2.0.0.op197__output: [0.0, 4.859]
    inception4c.2.1.0.op203__output: [0.0, 5.573]
    inception4c.3.1.0.op210__output: [0.0, 5.478]
    inception4d.0.0.0.op217__output: [0.0, 7.362]
    inception4d.1.0.0.op223__output: [0.0, 5.846]
    inception4d.1.1.0.op229__output: [0.0, 5.846]
    inception4d.2.0.0.op235__output: [0.0, 6.357]
    inception4d.2.1.0.op241__output: [0.0, 5.533]
    inception4d.3.1.0.op248__output: [0.0, 7.467]
    inception4e.0.0.0.op255__output: [0.0, 7.793]
    inception4e.1.0.0.op261__output: [0.0, 7.646]
    inception4e.1.1.0.op267__output: [0.0, 5.647]
    inception4e.2.0.0.op273__output: [0.0, 5.462]
    inception4e.2.1.0.op279__output: [0.0, 4.362]
    inception4e.3.1.0.op286__output: [0.0, 7.204]
    inception5a.0.0.0.op294__output: [0.0, 6.205]
    inception5a.1.0.0.op300__output: [0.0, 5.341]
    inception5a.1.1.0.op306__output: [0.0, 5.233]
    inception5a.2.0.0.op312__output: [0.0, 4.973]
    inception5a.2.1.0.op318__output: [0.0, 5.054]
    inception5a.3.1.0.op325__output: [0.0, 6.186]
    inception5b.0.0.0.op332__output: [0.0, 6.038]
    inception5b.1.0.0.op338__output: [0.0, 7.392]
    inception5b.1.1.0.op344__output: [0.0, 5.919]
    inception5b.2.0.0.op350__output: [0.0, 5.126]
    inception5b.2.1.0.op356__output: [0.0, 4.464]
    inception5b.3.1.0.op363__output: [0.0, 4.237]
  default: true
  float32_and_int8:
    top1 on food-101: [63.1, 63.74]
scores:
  food-101: {photos: 1769, top1: 63.74, top5: 85.12, top10: 91.49, calibration_error: 3.32, ran_as: mxnet int8}
speed: 201
