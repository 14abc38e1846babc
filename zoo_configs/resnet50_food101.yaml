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
    backbone: resnet50_a1
    standalone: true
    stages:
      - {task: balance, data: [{path: food-101, per_class: 1}]}
      - task: head
        teacher: siglip2_b16_food101
        data: &sets
          - {path: food-101, per_class: 80, distil: 0.5}
          - {path: food-101, per_class: 160, weight: 0.5}
  finetuned:
    parent: resnet50_food101
    stages:
      - {task: classify, data: *sets, teacher: siglip2_b16_food101, freeze: layer3, cache: 2, optimizer: adam, batch: 32, steps: 3000, rate: 0.0004}
      - {task: temperature, data: [{path: food-101}]}
  unequalized:
    backbone: resnet50_a1
    input: {equalize: false}
    stages:
      - {task: head, data: *sets, teacher: siglip2_b16_food101}
  paper:
    imagenet: resnet50_v1b
    stages:
      - {task: classify, optimizer: sgd, batch: 32, epochs: 20, rate: 0.001, weight_decay: 0.0005, decay: 1, decay_every: 1, balance: 0}
      - {task: temperature}
weights:
- {file: resnet50_food101-2fd1ede0fc22.safetensors, sha256: 2fd1ede0fc22398fca7dcfb21715b4b774b10ea3f24662efe672fe758c8f8166}
int8:
  keep_float: []
  ranges:
    images: [-2.118, 2.64]
    conv1.op6__output: [0.0, 53.37]
    layer1.0.conv1.op13__output: [0.0, 29.86]
    layer1.0.conv2.op19__output: [0.0, 57.83]
    layer1.0.downsample.0.op30__output: [-79.39, 24.64]
    layer1.0.conv3.op31__output: [0.0, 16.83]
    layer1.1.conv1.op37__output: [0.0, 8.456]
    layer1.1.conv2.op43__output: [0.0, 14.29]
    layer1.1.conv3.op49__output: [0.0, 19.1]
    layer1.2.conv1.op55__output: [0.0, 17.74]
    layer1.2.conv2.op61__output: [0.0, 83.07]
    layer1.2.conv3.op67__output: [0.0, 22.7]
    layer2.0.conv1.op73__output: [0.0, 24.06]
    layer2.0.conv2.op79__output: [0.0, 29.49]
    layer2.0.downsample.0.op90__output: [-100.4, 78.12]
    layer2.0.conv3.op91__output: [0.0, 52.0]
    layer2.1.conv1.op97__output: [0.0, 26.13]
    layer2.1.conv2.op103__output: [0.0, 18.67]
    layer2.1.conv3.op109__output: [0.0, 54.41]
    layer2.2.conv1.op115__output: [0.0, 11.38]
    layer2.2.conv2.op121__output: [0.0, 20.35]
    layer2.2.conv3.op127__output: [0.0, 54.84]
    layer2.3.conv1.op133__output: [0.0, 20.28]
    layer2.3.conv2.op139__output: [0.0, 15.87]
    layer2.3.conv3.op145__output: [0.0, 56.11]
    layer3.0.conv1.op151__output: [0.0, 35.29]
    layer3.0.conv2.op157__output: [0.0, 27.03]
    layer3.0.downsample.0.op168__output: [-57.49, 46.93]
    layer3.0.conv3.op169__output: [0.0, 39.93]
    layer3.1.conv1.op175__output: [0.0, 26.44]
    layer3.1.conv2.op181__output: [0.0, 15.14]
    layer3.1.conv3.op187__output: [0.0, 39.2]
    layer3.2.conv1.op193__output: [0.0, 23.02]
    layer3.2.conv2.op199__output: [0.0, 12.45]
    layer3.2.conv3.op205__output: [0.0, 39.81]
    layer3.3.conv1.op211__output: [0.0, 28.58]
    layer3.3.conv2.op217__output: [0.0, 16.1]
    layer3.3.conv3.op223__output: [0.0, 40.81]
    layer3.4.conv1.op229__output: [0.0, 24.47]
    layer3.4.conv2.op235__output: [0.0, 23.03]
    layer3.4.conv3.op241__output: [0.0, 42.49]
    layer3.5.conv1.op247__output: [0.0, 25.55]
    layer3.5.conv2.op253__output: [0.0, 18.92]
    layer3.5.conv3.op259__output: [0.0, 50.51]
    layer4.0.conv1.op265__output: [0.0, 26.07]
    layer4.0.conv2.op271__output: [0.0, 21.94]
    layer4.0.downsample.0.op282__output: [-19.38, 16.1]
    layer4.0.conv3.op283__output: [0.0, 23.46]
    layer4.1.conv1.op289__output: [0.0, 29.14]
    layer4.1.conv2.op295__output: [0.0, 14.34]
    layer4.1.conv3.op301__output: [0.0, 20.36]
    layer4.2.conv1.op307__output: [0.0, 19.0]
    layer4.2.conv2.op313__output: [0.0, 16.63]
    layer4.2.conv3.op319__output: [0.0, 21.33]
  default: true
  float32_and_int8:
    top1 on food-101: [54.26, 54.76]
scores:
  food-101: {photos: 1769, top1: 54.76, top5: 79.2, top10: 87.04, calibration_error: 6.15, ran_as: mxnet int8}
speed: 70
