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
