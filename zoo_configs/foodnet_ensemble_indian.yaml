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
