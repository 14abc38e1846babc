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
- {file: foodnet_ensemble_indian-146d2f451ef3.safetensors, sha256: 146d2f451ef3531a9df1bb59a7d350b6ccde99e3016e34dcc9aa980a2d753e91}
scores:
  indian: {photos: 620, top1: 58.56, top5: 85.09, top10: 92.24, calibration_error: 4.0, ran_as: mxnet int8}
speed: 85
