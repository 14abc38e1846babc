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
      - {task: classify, data: [{path: food-101-64px}], size: 64, min_crop: 0.6, jitter: 0, batch: 192, steps: 700, rate: 0.004, weight_decay: 0.05}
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
- {file: googlenet_food101-45177d430c59.safetensors, sha256: 45177d430c5918c06c41fcac90a2e0aff5eed76383aea2a78090eb55790ecf83}
int8:
  keep_float: []
  ranges:
    images: [-2.118, 2.64]
    conv1.0.op6__output: [0.0, 15.43]
    conv2.0.op13__output: [0.0, 8.883]
    conv3.0.op19__output: [0.0, 11.49]
    inception3a.0.0.0.op26__output: [0.0, 8.873]
    inception3a.1.0.0.op32__output: [0.0, 9.308]
    inception3a.1.1.0.op38__output: [0.0, 8.229]
    inception3a.2.0.0.op44__output: [0.0, 7.093]
    inception3a.2.1.0.op50__output: [0.0, 6.635]
    inception3a.3.1.0.op57__output: [0.0, 6.085]
    inception3b.0.0.0.op64__output: [0.0, 7.043]
    inception3b.1.0.0.op70__output: [0.0, 8.941]
    inception3b.1.1.0.op76__output: [0.0, 7.424]
    inception3b.2.0.0.op82__output: [0.0, 6.281]
    inception3b.2.1.0.op88__output: [0.0, 6.483]
    inception3b.3.1.0.op95__output: [0.0, 8.392]
    inception4a.0.0.0.op103__output: [0.0, 7.825]
    inception4a.1.0.0.op109__output: [0.0, 5.77]
    inception4a.1.1.0.op115__output: [0.0, 5.716]
    inception4a.2.0.0.op121__output: [0.0, 6.214]
    inception4a.2.1.0.op127__output: [0.0, 5.438]
    inception4a.3.1.0.op134__output: [0.0, 5.903]
    inception4b.0.0.0.op141__output: [0.0, 7.567]
    inception4b.1.0.0.op147__output: [0.0, 6.186]
    inception4b.1.1.0.op153__output: [0.0, 4.996]
    inception4b.2.0.0.op159__output: [0.0, 6.088]
    inception4b.2.1.0.op165__output: [0.0, 5.807]
    inception4b.3.1.0.op172__output: [0.0, 4.74]
    inception4c.0.0.0.op179__output: [0.0, 8.851]
    inception4c.1.0.0.op185__output: [0.0, 6.414]
    inception4c.1.1.0.op191__output: [0.0, 5.777]
    inception4c.2.0.0.op197__output: [0.0, 5.845]
    inception4c.2.1.0.op203__output: [0.0, 5.423]
    inception4c.3.1.0.op210__output: [0.0, 4.856]
    inception4d.0.0.0.op217__output: [0.0, 8.156]
    inception4d.1.0.0.op223__output: [0.0, 6.845]
    inception4d.1.1.0.op229__output: [0.0, 6.632]
    inception4d.2.0.0.op235__output: [0.0, 5.777]
    inception4d.2.1.0.op241__output: [0.0, 6.364]
    inception4d.3.1.0.op248__output: [0.0, 6.345]
    inception4e.0.0.0.op255__output: [0.0, 8.353]
    inception4e.1.0.0.op261__output: [0.0, 6.362]
    inception4e.1.1.0.op267__output: [0.0, 6.683]
    inception4e.2.0.0.op273__output: [0.0, 6.426]
    inception4e.2.1.0.op279__output: [0.0, 6.511]
    inception4e.3.1.0.op286__output: [0.0, 7.544]
    inception5a.0.0.0.op294__output: [0.0, 8.326]
    inception5a.1.0.0.op300__output: [0.0, 5.956]
    inception5a.1.1.0.op306__output: [0.0, 5.557]
    inception5a.2.0.0.op312__output: [0.0, 6.057]
    inception5a.2.1.0.op318__output: [0.0, 5.236]
    inception5a.3.1.0.op325__output: [0.0, 5.147]
    inception5b.0.0.0.op332__output: [0.0, 6.531]
    inception5b.1.0.0.op338__output: [0.0, 8.102]
    inception5b.1.1.0.op344__output: [0.0, 7.486]
    inception5b.2.0.0.op350__output: [0.0, 7.212]
    inception5b.2.1.0.op356__output: [0.0, 5.717]
    inception5b.3.1.0.op363__output: [0.0, 3.583]
  default: true
  float32_and_int8:
    top1 on food-101: [42.01, 42.05]
scores:
  food-101: {photos: 1769, top1: 42.05, top5: 70.17, top10: 81.03, calibration_error: 3.99, ran_as: mxnet int8}
speed: 110
