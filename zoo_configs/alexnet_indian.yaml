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
- {file: alexnet_indian-b4a65d83c07b.safetensors, sha256: b4a65d83c07b24af1fa780aeadd87724854194add68b9fc7da2133ff585d52fc}
int8:
  keep_float: []
  ranges:
    images: [-2.118, 2.64]
    features.0.op3__output: [0.0, 16.03]
    features.2.op7__output: [0.0, 21.97]
    features.4.op11__output: [0.0, 9.788]
    features.5.op14__output: [0.0, 7.694]
    features.6.op17__output: [0.0, 7.384]
    features.9.narrow.op21__output: [-91.35, 79.96]
    features.9.expand.op24__output: [0.0, 4.954]
    features.11.narrow.op26__output: [-21.6, 37.8]
    features.11.expand.op29__output: [0.0, 3.061]
  default: true
  float32_and_int8:
    top1 on indian: [39.48, 39.62]
scores:
  indian: {photos: 620, top1: 39.62, top5: 72.74, top10: 83.1, calibration_error: 5.11, ran_as: mxnet int8}
