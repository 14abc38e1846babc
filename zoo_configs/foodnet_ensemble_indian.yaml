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
- {file: foodnet_ensemble_indian-54b3badae792.safetensors, sha256: 54b3badae79269bbf609c2c7b31aca7c10c4a6379786e1c385f6628532f6b708}
scores:
  indian: {photos: 620, top1: 59.61, top5: 83.78, top10: 92.06, calibration_error: 5.15, ran_as: mxnet int8}
speed: 40
