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
- {file: googlenet_food101-3dbe18fbf247.safetensors, sha256: 3dbe18fbf247fe5b1f5fc4eb5ccf6707d7c182e385082a12806c5b3c20dfa932}
int8:
  keep_float: [^conv1]
  ranges:
    op7__output: [0.0, 14.53]
    conv2.0.op13__output: [0.0, 8.622]
    conv3.0.op19__output: [0.0, 10.76]
    inception3a.0.0.0.op26__output: [0.0, 8.448]
    inception3a.1.0.0.op32__output: [0.0, 8.954]
    inception3a.1.1.0.op38__output: [0.0, 9.265]
    inception3a.2.0.0.op44__output: [0.0, 6.499]
    inception3a.2.1.0.op50__output: [0.0, 5.899]
    inception3a.3.1.0.op57__output: [0.0, 5.662]
    inception3b.0.0.0.op64__output: [0.0, 7.753]
    inception3b.1.0.0.op70__output: [0.0, 9.327]
    inception3b.1.1.0.op76__output: [0.0, 8.379]
    inception3b.2.0.0.op82__output: [0.0, 5.776]
    inception3b.2.1.0.op88__output: [0.0, 6.481]
    inception3b.3.1.0.op95__output: [0.0, 7.996]
    inception4a.0.0.0.op103__output: [0.0, 7.506]
    inception4a.1.0.0.op109__output: [0.0, 5.843]
    inception4a.1.1.0.op115__output: [0.0, 5.545]
    inception4a.2.0.0.op121__output: [0.0, 7.433]
    inception4a.2.1.0.op127__output: [0.0, 6.722]
    inception4a.3.1.0.op134__output: [0.0, 5.592]
    inception4b.0.0.0.op141__output: [0.0, 8.105]
    inception4b.1.0.0.op147__output: [0.0, 5.929]
    inception4b.1.1.0.op153__output: [0.0, 5.853]
    inception4b.2.0.0.op159__output: [0.0, 5.123]
    inception4b.2.1.0.op165__output: [0.0, 5.003]
    inception4b.3.1.0.op172__output: [0.0, 5.54]
    inception4c.0.0.0.op179__output: [0.0, 7.564]
    inception4c.1.0.0.op185__output: [0.0, 6.29]
    inception4c.1.1.0.op191__output: [0.0, 6.023]
    inception4c.2.0.0.op197__output: [0.0, 5.116]
    inception4c.2.1.0.op203__output: [0.0, 6.137]
    inception4c.3.1.0.op210__output: [0.0, 5.887]
    inception4d.0.0.0.op217__output: [0.0, 7.19]
    inception4d.1.0.0.op223__output: [0.0, 7.056]
    inception4d.1.1.0.op229__output: [0.0, 6.586]
    inception4d.2.0.0.op235__output: [0.0, 6.667]
    inception4d.2.1.0.op241__output: [0.0, 6.163]
    inception4d.3.1.0.op248__output: [0.0, 6.211]
    inception4e.0.0.0.op255__output: [0.0, 7.763]
    inception4e.1.0.0.op261__output: [0.0, 6.908]
    inception4e.1.1.0.op267__output: [0.0, 6.417]
    inception4e.2.0.0.op273__output: [0.0, 5.998]
    inception4e.2.1.0.op279__output: [0.0, 4.396]
    inception4e.3.1.0.op286__output: [0.0, 7.327]
    inception5a.0.0.0.op294__output: [0.0, 7.329]
    inception5a.1.0.0.op300__output: [0.0, 5.256]
    inception5a.1.1.0.op306__output: [0.0, 4.956]
    inception5a.2.0.0.op312__output: [0.0, 5.461]
    inception5a.2.1.0.op318__output: [0.0, 6.035]
    inception5a.3.1.0.op325__output: [0.0, 6.228]
    inception5b.0.0.0.op332__output: [0.0, 7.137]
    inception5b.1.0.0.op338__output: [0.0, 9.468]
    inception5b.1.1.0.op344__output: [0.0, 5.242]
    inception5b.2.0.0.op350__output: [0.0, 5.814]
    inception5b.2.1.0.op356__output: [0.0, 4.064]
    inception5b.3.1.0.op363__output: [0.0, 4.128]
  default: true
  float32_and_int8:
    top1 on food-101: [58.55, 58.5]
scores:
  food-101: {photos: 1769, top1: 58.5, top5: 83.25, top10: 91.74, calibration_error: 3.71, ran_as: mxnet int8}
speed: 190
