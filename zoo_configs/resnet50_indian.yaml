format: 1
name: resnet50_indian
summary: resnet50_food101 with a head for 80 Indian dishes
architecture: resnet50
input: {size: 224, resize: center, crop: 0.875, equalize: true}
classes: indian
data: As resnet50_food101; Indian Food Images for the head
terms: Research (Food-101, ImageNet, Indian Food Images)
recipes:
  shipped:
    parent: resnet50_food101
    shares_body: true
    storage: float16
    stages:
      - {task: head, data: [{path: indian}], cache: 2}
