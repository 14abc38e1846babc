format: 1
name: googlenet_indian
summary: googlenet_food101 with a head for 80 Indian dishes
architecture: googlenet
input: {size: 224, resize: center, crop: 0.875, equalize: true}
classes: indian
data: As googlenet_food101; Indian Food Images for the head
terms: Research (Food-101, ImageNet, Indian Food Images)
recipes:
  shipped:
    parent: googlenet_food101
    shares_body: true
    storage: float16
    stages:
      - {task: head, data: [{path: indian}], cache: 2}
weights:
- {model: googlenet_food101}
- {file: googlenet_indian-59dc2bc4528a.safetensors, sha256: 59dc2bc4528a9d12db271e0a59cbc4fed86abcaea43fc1f5d38b6931ee4903f1}
int8:
  keep_float: []
  ranges:
    images: [-2.118, 2.64]
    conv1.0.op6__output: [0.0, 14.43]
    conv2.0.op13__output: [0.0, 12.55]
    conv3.0.op19__output: [0.0, 14.41]
    inception3a.0.0.0.op26__output: [0.0, 7.551]
    inception3a.1.0.0.op32__output: [0.0, 10.56]
    inception3a.1.1.0.op38__output: [0.0, 7.738]
    inception3a.2.0.0.op44__output: [0.0, 7.555]
    inception3a.2.1.0.op50__output: [0.0, 6.686]
    inception3a.3.1.0.op57__output: [0.0, 7.24]
    inception3b.0.0.0.op64__output: [0.0, 8.801]
    inception3b.1.0.0.op70__output: [0.0, 6.982]
    inception3b.1.1.0.op76__output: [0.0, 8.033]
    inception3b.2.0.0.op82__output: [0.0, 6.815]
    inception3b.2.1.0.op88__output: [0.0, 6.085]
    inception3b.3.1.0.op95__output: [0.0, 6.854]
    inception4a.0.0.0.op103__output: [0.0, 6.966]
    inception4a.1.0.0.op109__output: [0.0, 6.149]
    inception4a.1.1.0.op115__output: [0.0, 5.867]
    inception4a.2.0.0.op121__output: [0.0, 7.101]
    inception4a.2.1.0.op127__output: [0.0, 5.581]
    inception4a.3.1.0.op134__output: [0.0, 5.307]
    inception4b.0.0.0.op141__output: [0.0, 7.211]
    inception4b.1.0.0.op147__output: [0.0, 6.158]
    inception4b.1.1.0.op153__output: [0.0, 5.359]
    inception4b.2.0.0.op159__output: [0.0, 5.576]
    inception4b.2.1.0.op165__output: [0.0, 5.824]
    inception4b.3.1.0.op172__output: [0.0, 6.392]
    inception4c.0.0.0.op179__output: [0.0, 7.145]
    inception4c.1.0.0.op185__output: [0.0, 6.404]
    inception4c.1.1.0.op191__output: [0.0, 5.35]
    inception4c.2.0.0.op197__output: [0.0, 5.243]
    inception4c.2.1.0.op203__output: [0.0, 5.269]
    inception4c.3.1.0.op210__output: [0.0, 5.613]
    inception4d.0.0.0.op217__output: [0.0, 7.792]
    inception4d.1.0.0.op223__output: [0.0, 7.65]
    inception4d.1.1.0.op229__output: [0.0, 6.253]
    inception4d.2.0.0.op235__output: [0.0, 7.814]
    inception4d.2.1.0.op241__output: [0.0, 7.706]
    inception4d.3.1.0.op248__output: [0.0, 5.77]
    inception4e.0.0.0.op255__output: [0.0, 7.429]
    inception4e.1.0.0.op261__output: [0.0, 8.109]
    inception4e.1.1.0.op267__output: [0.0, 6.878]
    inception4e.2.0.0.op273__output: [0.0, 5.972]
    inception4e.2.1.0.op279__output: [0.0, 4.61]
    inception4e.3.1.0.op286__output: [0.0, 6.359]
    inception5a.0.0.0.op294__output: [0.0, 6.626]
    inception5a.1.0.0.op300__output: [0.0, 5.053]
    inception5a.1.1.0.op306__output: [0.0, 5.022]
    inception5a.2.0.0.op312__output: [0.0, 5.383]
    inception5a.2.1.0.op318__output: [0.0, 6.353]
    inception5a.3.1.0.op325__output: [0.0, 5.749]
    inception5b.0.0.0.op332__output: [0.0, 5.946]
    inception5b.1.0.0.op338__output: [0.0, 7.543]
    inception5b.1.1.0.op344__output: [0.0, 4.591]
    inception5b.2.0.0.op350__output: [0.0, 5.527]
    inception5b.2.1.0.op356__output: [0.0, 3.925]
    inception5b.3.1.0.op363__output: [0.0, 3.569]
  default: true
  float32_and_int8:
    top1 on indian: [42.57, 43.02]
scores:
  indian: {photos: 620, top1: 43.02, top5: 72.7, top10: 83.93, calibration_error: 5.58, ran_as: mxnet int8}
