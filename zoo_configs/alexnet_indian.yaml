format: 1
name: alexnet_indian
summary: alexnet_food101 with a head for 80 Indian dishes
architecture: alexnet
input: {size: 224, resize: center, crop: 0.875, equalize: true}
classes: indian
options: {rank: 256}
data: As alexnet_food101; Indian Food Images for the head
terms: Research (Food-101, ImageNet, Indian Food Images)
recipes:
  shipped:
    parent: alexnet_food101
    shares_body: true
    storage: float16
    stages:
      - {task: head, data: [{path: indian}], cache: 2}
weights:
- {model: alexnet_food101}
- {file: alexnet_indian-3483846231e1.safetensors, sha256: 3483846231e1a99936442b25f4384db8262196e48d344862fce7725387e7a7db}
int8:
  keep_float: []
  ranges:
    images: [-2.118, 2.64]
    features.0.op3__output: [0.0, 16.24]
    features.2.op7__output: [0.0, 21.69]
    features.4.op11__output: [0.0, 8.708]
    features.5.op14__output: [0.0, 7.65]
    features.6.op17__output: [0.0, 7.62]
    features.9.narrow.op21__output: [-80.34, 79.44]
    features.9.expand.op24__output: [0.0, 4.86]
    features.11.narrow.op26__output: [-28.69, 38.97]
    features.11.expand.op29__output: [0.0, 1.902]
  default: true
  float32_and_int8:
    top1 on indian: [38.12, 37.8]
scores:
  indian: {photos: 620, top1: 37.8, top5: 67.27, top10: 80.46, calibration_error: 5.72, ran_as: mxnet int8}
