format: 1
name: resnet50_food101
summary: FoodNet's ResNet-50
architecture: resnet50
input: {size: 224, resize: center, crop: 0.875, equalize: true}
classes: food101
data: ImageNet (the backbone); Food-101, with SigLIP 2's soft labels
terms: Research (Food-101, ImageNet)
recipes:
  shipped:
    backbone: resnet50_tv
    standalone: true
    stages:
      - &head {task: head, teacher: siglip2_b16_food101, data: [{path: food-101, per_class: 80, distil: 0.5}]}
      - &finetune
        task: classify
        teacher: siglip2_b16_food101
        data:
          - {path: food-101, per_class: 80, distil: 0.6, weight: 0.08}
          - {path: food-101, weight: 0.17}
          - {path: food-101-64px, weight: 0.75}
        balance: 0.3
        even_prior: true
        bfloat16: true
        freeze: layer2
        size: 112
        min_crop: 0.6
        jitter: 0.1
        batch: 192
        steps: 680
        rate: 0.0006
      - &sharper
        <<: *finetune
        data:
          - {path: food-101, per_class: 80, distil: 0.6, weight: 0.33}
          - {path: food-101, weight: 0.42}
          - {path: food-101-64px, weight: 0.25}
        size: 176
        min_crop: 0.3
        batch: 128
        steps: 450
        rate: 0.00025
      - {<<: *finetune, size: 128, min_crop: 0.45, steps: 680, rate: 0.0005, weight_decay: 0.05}
      - {<<: *sharper, size: 192, steps: 400, rate: 0.0002, weight_decay: 0.05}
      - {task: temperature, data: [{path: food-101}]}
  # The same head on the frozen backbone, with and without equalisation.
  equalized: {backbone: resnet50_tv, stages: [*head]}
  unequalized: {backbone: resnet50_tv, input: {equalize: false}, stages: [*head]}
  paper:
    imagenet: resnet50_v1b
    stages:
      - {task: classify, optimizer: sgd, batch: 32, epochs: 20, rate: 0.001, weight_decay: 0.0005, decay: 1, decay_every: 1, balance: 0}
      - {task: temperature}
weights:
- {file: resnet50_food101-da84a59a2ca9.safetensors, sha256: da84a59a2ca9851fa346c9802d4c2300c043a161caa26d00704eb7fa61028144}
int8:
  keep_float: []
  ranges:
    images: [-2.118, 2.64]
    conv1.op6__output: [0.0, 4.623]
    layer1.0.conv1.op13__output: [0.0, 2.01]
    layer1.0.conv2.op19__output: [0.0, 2.132]
    layer1.0.downsample.0.op30__output: [-3.894, 2.991]
    layer1.0.conv3.op31__output: [0.0, 3.038]
    layer1.1.conv1.op37__output: [0.0, 1.88]
    layer1.1.conv2.op43__output: [0.0, 2.587]
    layer1.1.conv3.op49__output: [0.0, 4.125]
    layer1.2.conv1.op55__output: [0.0, 1.77]
    layer1.2.conv2.op61__output: [0.0, 3.21]
    layer1.2.conv3.op67__output: [0.0, 3.774]
    layer2.0.conv1.op73__output: [0.0, 3.294]
    layer2.0.conv2.op79__output: [0.0, 1.782]
    layer2.0.downsample.0.op90__output: [-1.898, 2.069]
    layer2.0.conv3.op91__output: [0.0, 3.284]
    layer2.1.conv1.op97__output: [0.0, 1.027]
    layer2.1.conv2.op103__output: [0.0, 1.773]
    layer2.1.conv3.op109__output: [0.0, 3.98]
    layer2.2.conv1.op115__output: [0.0, 1.749]
    layer2.2.conv2.op121__output: [0.0, 1.383]
    layer2.2.conv3.op127__output: [0.0, 4.886]
    layer2.3.conv1.op133__output: [0.0, 1.893]
    layer2.3.conv2.op139__output: [0.0, 1.686]
    layer2.3.conv3.op145__output: [0.0, 5.018]
    layer3.0.conv1.op151__output: [0.0, 2.421]
    layer3.0.conv2.op157__output: [0.0, 1.639]
    layer3.0.downsample.0.op168__output: [-1.341, 1.72]
    layer3.0.conv3.op169__output: [0.0, 2.442]
    layer3.1.conv1.op175__output: [0.0, 2.501]
    layer3.1.conv2.op181__output: [0.0, 2.299]
    layer3.1.conv3.op187__output: [0.0, 5.344]
    layer3.2.conv1.op193__output: [0.0, 1.434]
    layer3.2.conv2.op199__output: [0.0, 1.33]
    layer3.2.conv3.op205__output: [0.0, 4.841]
    layer3.3.conv1.op211__output: [0.0, 1.41]
    layer3.3.conv2.op217__output: [0.0, 1.218]
    layer3.3.conv3.op223__output: [0.0, 5.147]
    layer3.4.conv1.op229__output: [0.0, 1.354]
    layer3.4.conv2.op235__output: [0.0, 1.58]
    layer3.4.conv3.op241__output: [0.0, 6.073]
    layer3.5.conv1.op247__output: [0.0, 2.978]
    layer3.5.conv2.op253__output: [0.0, 5.967]
    layer3.5.conv3.op259__output: [0.0, 3.685]
    layer4.0.conv1.op265__output: [0.0, 2.057]
    layer4.0.conv2.op271__output: [0.0, 1.778]
    layer4.0.downsample.0.op282__output: [-2.895, 3.773]
    layer4.0.conv3.op283__output: [0.0, 7.312]
    layer4.1.conv1.op289__output: [0.0, 2.614]
    layer4.1.conv2.op295__output: [0.0, 1.401]
    layer4.1.conv3.op301__output: [0.0, 8.148]
    layer4.2.conv1.op307__output: [0.0, 2.121]
    layer4.2.conv2.op313__output: [0.0, 1.658]
    layer4.2.conv3.op319__output: [0.0, 12.99]
  default: true
  float32_and_int8:
    top1 on food-101: [75.13, 75.2]
scores:
  food-101: {photos: 1769, top1: 75.2, top5: 93.05, top10: 96.3, calibration_error: 2.4, ran_as: mxnet int8}
speed: 123
