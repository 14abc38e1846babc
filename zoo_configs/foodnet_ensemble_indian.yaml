format: 1
name: foodnet_ensemble_indian
summary: FoodNet's ensemble for 80 Indian dishes
architecture: ensemble
input: {size: 224, resize: center, crop: 0.875, equalize: true}
classes: indian
members: {alexnet: alexnet_indian, googlenet: googlenet_indian, resnet: resnet50_indian}
data: As its members; a fifth of the Indian training photos fits the last layer
terms: Research (Food-101, ImageNet, Indian Food Images)
recipes:
  shipped:
    storage: float16
    stages:
      - {task: ensemble, data: [{path: indian}]}
weights:
- {file: foodnet_ensemble_indian-dfbd85246210.safetensors, sha256: dfbd85246210c28fb2e593d0093dff90c57f25d8ed27bef03f57180ad233dbe0}
scores:
  indian: {photos: 620, top1: 58.71, top5: 85.25, top10: 92.39, calibration_error: 4.28, ran_as: mxnet int8}
speed: 86
