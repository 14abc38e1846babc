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
- {file: foodnet_ensemble-5c47a61c4572.safetensors, sha256: 5c47a61c4572224e3bcdd1b8b3329236ed26f86d74dca0605ad77b79dccf6b06}
scores:
  food-101: {photos: 1769, top1: 72.76, top5: 92.05, top10: 96.46, calibration_error: 1.9, ran_as: mxnet int8}
speed: 85
