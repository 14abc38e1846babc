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
- {file: googlenet_indian-a6ffe22c7f73.safetensors, sha256: a6ffe22c7f735957c763b59d479664429cdc2edb814ea2f6fd74c70212baf6f0}
int8:
  keep_float: []
  ranges:
    images: [-2.118, 2.64]
    conv1.0.op6__output: [0.0, 15.65]
    conv2.0.op13__output: [0.0, 13.07]
    conv3.0.op19__output: [0.0, 13.54]
    inception3a.0.0.0.op26__output: [0.0, 8.997]
    inception3a.1.0.0.op32__output: [0.0, 11.62]
    inception3a.1.1.0.op38__output: [0.0, 8.474]
    inception3a.2.0.0.op44__output: [0.0, 7.574]
    inception3a.2.1.0.op50__output: [0.0, 7.624]
    inception3a.3.1.0.op57__output: [0.0, 6.236]
    inception3b.0.0.0.op64__output: [0.0, 8.684]
    inception3b.1.0.0.op70__output: [0.0, 8.007]
    inception3b.1.1.0.op76__output: [0.0, 7.668]
    inception3b.2.0.0.op82__output: [0.0, 5.897]
    inception3b.2.1.0.op88__output: [0.0, 6.819]
    inception3b.3.1.0.op95__output: [0.0, 7.788]
    inception4a.0.0.0.op103__output: [0.0, 6.751]
    inception4a.1.0.0.op109__output: [0.0, 6.151]
    inception4a.1.1.0.op115__output: [0.0, 6.216]
    inception4a.2.0.0.op121__output: [0.0, 7.517]
    inception4a.2.1.0.op127__output: [0.0, 6.955]
    inception4a.3.1.0.op134__output: [0.0, 5.019]
    inception4b.0.0.0.op141__output: [0.0, 7.018]
    inception4b.1.0.0.op147__output: [0.0, 7.273]
    inception4b.1.1.0.op153__output: [0.0, 5.122]
    inception4b.2.0.0.op159__output: [0.0, 5.201]
    inception4b.2.1.0.op165__output: [0.0, 5.218]
    inception4b.3.1.0.op172__output: [0.0, 5.888]
    inception4c.0.0.0.op179__output: [0.0, 7.314]
    inception4c.1.0.0.op185__output: [0.0, 6.341]
    inception4c.1.1.0.op191__output: [0.0, 6.174]
    inception4c.2.0.0.op197__output: [0.0, 5.151]
    inception4c.2.1.0.op203__output: [0.0, 4.929]
    inception4c.3.1.0.op210__output: [0.0, 5.672]
    inception4d.0.0.0.op217__output: [0.0, 6.819]
    inception4d.1.0.0.op223__output: [0.0, 6.377]
    inception4d.1.1.0.op229__output: [0.0, 5.812]
    inception4d.2.0.0.op235__output: [0.0, 6.045]
    inception4d.2.1.0.op241__output: [0.0, 6.554]
    inception4d.3.1.0.op248__output: [0.0, 6.076]
    inception4e.0.0.0.op255__output: [0.0, 7.589]
    inception4e.1.0.0.op261__output: [0.0, 8.205]
    inception4e.1.1.0.op267__output: [0.0, 7.093]
    inception4e.2.0.0.op273__output: [0.0, 5.171]
    inception4e.2.1.0.op279__output: [0.0, 4.688]
    inception4e.3.1.0.op286__output: [0.0, 6.477]
    inception5a.0.0.0.op294__output: [0.0, 6.339]
    inception5a.1.0.0.op300__output: [0.0, 4.703]
    inception5a.1.1.0.op306__output: [0.0, 5.47]
    inception5a.2.0.0.op312__output: [0.0, 4.7]
    inception5a.2.1.0.op318__output: [0.0, 5.017]
    inception5a.3.1.0.op325__output: [0.0, 5.032]
    inception5b.0.0.0.op332__output: [0.0, 5.355]
    inception5b.1.0.0.op338__output: [0.0, 6.002]
    inception5b.1.1.0.op344__output: [0.0, 4.527]
    inception5b.2.0.0.op350__output: [0.0, 4.839]
    inception5b.2.1.0.op356__output: [0.0, 3.566]
    inception5b.3.1.0.op363__output: [0.0, 3.747]
  default: true
  float32_and_int8:
    top1 on indian: [44.96, 45.9]
scores:
  indian: {photos: 620, top1: 45.9, top5: 73.81, top10: 85.73, calibration_error: 5.11, ran_as: mxnet int8}
