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
- {file: googlenet_indian-7b09cf523251.safetensors, sha256: 7b09cf5232513632d4ecd8a2b17cc41e6a765e7e4ea160b3ee809b853b3e6da5}
int8:
  keep_float: [^conv1]
  ranges:
    op7__output: [0.0, 15.71]
    conv2.0.op13__output: [0.0, 11.48]
    conv3.0.op19__output: [0.0, 13.0]
    inception3a.0.0.0.op26__output: [0.0, 8.965]
    inception3a.1.0.0.op32__output: [0.0, 9.945]
    inception3a.1.1.0.op38__output: [0.0, 8.279]
    inception3a.2.0.0.op44__output: [0.0, 6.822]
    inception3a.2.1.0.op50__output: [0.0, 6.316]
    inception3a.3.1.0.op57__output: [0.0, 7.227]
    inception3b.0.0.0.op64__output: [0.0, 8.023]
    inception3b.1.0.0.op70__output: [0.0, 8.099]
    inception3b.1.1.0.op76__output: [0.0, 7.592]
    inception3b.2.0.0.op82__output: [0.0, 6.115]
    inception3b.2.1.0.op88__output: [0.0, 6.918]
    inception3b.3.1.0.op95__output: [0.0, 7.323]
    inception4a.0.0.0.op103__output: [0.0, 7.213]
    inception4a.1.0.0.op109__output: [0.0, 6.678]
    inception4a.1.1.0.op115__output: [0.0, 6.009]
    inception4a.2.0.0.op121__output: [0.0, 7.126]
    inception4a.2.1.0.op127__output: [0.0, 5.569]
    inception4a.3.1.0.op134__output: [0.0, 5.733]
    inception4b.0.0.0.op141__output: [0.0, 6.814]
    inception4b.1.0.0.op147__output: [0.0, 5.609]
    inception4b.1.1.0.op153__output: [0.0, 5.691]
    inception4b.2.0.0.op159__output: [0.0, 5.235]
    inception4b.2.1.0.op165__output: [0.0, 5.412]
    inception4b.3.1.0.op172__output: [0.0, 5.702]
    inception4c.0.0.0.op179__output: [0.0, 6.958]
    inception4c.1.0.0.op185__output: [0.0, 6.358]
    inception4c.1.1.0.op191__output: [0.0, 5.637]
    inception4c.2.0.0.op197__output: [0.0, 5.297]
    inception4c.2.1.0.op203__output: [0.0, 4.829]
    inception4c.3.1.0.op210__output: [0.0, 5.91]
    inception4d.0.0.0.op217__output: [0.0, 6.942]
    inception4d.1.0.0.op223__output: [0.0, 6.835]
    inception4d.1.1.0.op229__output: [0.0, 5.621]
    inception4d.2.0.0.op235__output: [0.0, 6.129]
    inception4d.2.1.0.op241__output: [0.0, 5.605]
    inception4d.3.1.0.op248__output: [0.0, 5.604]
    inception4e.0.0.0.op255__output: [0.0, 7.387]
    inception4e.1.0.0.op261__output: [0.0, 8.005]
    inception4e.1.1.0.op267__output: [0.0, 7.528]
    inception4e.2.0.0.op273__output: [0.0, 5.042]
    inception4e.2.1.0.op279__output: [0.0, 3.956]
    inception4e.3.1.0.op286__output: [0.0, 6.461]
    inception5a.0.0.0.op294__output: [0.0, 7.14]
    inception5a.1.0.0.op300__output: [0.0, 5.532]
    inception5a.1.1.0.op306__output: [0.0, 4.647]
    inception5a.2.0.0.op312__output: [0.0, 4.827]
    inception5a.2.1.0.op318__output: [0.0, 6.804]
    inception5a.3.1.0.op325__output: [0.0, 5.791]
    inception5b.0.0.0.op332__output: [0.0, 5.497]
    inception5b.1.0.0.op338__output: [0.0, 6.064]
    inception5b.1.1.0.op344__output: [0.0, 4.425]
    inception5b.2.0.0.op350__output: [0.0, 4.897]
    inception5b.2.1.0.op356__output: [0.0, 3.648]
    inception5b.3.1.0.op363__output: [0.0, 3.676]
  default: true
  float32_and_int8:
    top1 on indian: [46.3, 46.16]
scores:
  indian: {photos: 620, top1: 46.16, top5: 74.47, top10: 85.69, calibration_error: 2.94, ran_as: mxnet int8}
