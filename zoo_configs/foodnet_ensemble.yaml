format: 1
name: foodnet_ensemble
summary: FoodNet's ensemble of AlexNet, GoogLeNet and ResNet-50
architecture: ensemble
input: {size: 224, resize: center, crop: 0.875, equalize: true}
classes: food101
members: {alexnet: alexnet_food101, googlenet: googlenet_food101, resnet: resnet50_food101}
data: As its members; Food-101's validation photos fit the last layer
terms: Research (Food-101, ImageNet)
recipes:
  shipped:
    storage: float16
    stages:
      - {task: ensemble, data: [{path: food-101}]}
weights:
- {file: foodnet_ensemble-533c1086e980.safetensors, sha256: 533c1086e98082862a5d482288b10869730e78f1416a72feedd7afec667abeda}
scores:
  food-101: {photos: 1769, top1: 74.82, top5: 93.68, top10: 96.54, calibration_error: 3.01, ran_as: mxnet int8}
speed: 85
