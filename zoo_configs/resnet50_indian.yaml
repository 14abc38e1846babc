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
weights:
- {model: resnet50_food101}
- {file: resnet50_indian-dbd5dbd2bd39.safetensors, sha256: dbd5dbd2bd39b6cd08e3973065c2a3c74b8fc0b4734060102c3fdaea450c5e25}
int8:
  keep_float: []
  ranges:
    images: [-2.118, 2.64]
    conv1.op6__output: [0.0, 6.074]
    layer1.0.conv1.op13__output: [0.0, 2.094]
    layer1.0.conv2.op19__output: [0.0, 2.153]
    layer1.0.downsample.0.op30__output: [-4.587, 3.782]
    layer1.0.conv3.op31__output: [0.0, 3.876]
    layer1.1.conv1.op37__output: [0.0, 2.336]
    layer1.1.conv2.op43__output: [0.0, 2.657]
    layer1.1.conv3.op49__output: [0.0, 4.155]
    layer1.2.conv1.op55__output: [0.0, 2.084]
    layer1.2.conv2.op61__output: [0.0, 3.197]
    layer1.2.conv3.op67__output: [0.0, 3.807]
    layer2.0.conv1.op73__output: [0.0, 3.474]
    layer2.0.conv2.op79__output: [0.0, 2.6]
    layer2.0.downsample.0.op90__output: [-2.449, 2.532]
    layer2.0.conv3.op91__output: [0.0, 4.358]
    layer2.1.conv1.op97__output: [0.0, 1.23]
    layer2.1.conv2.op103__output: [0.0, 2.161]
    layer2.1.conv3.op109__output: [0.0, 4.345]
    layer2.2.conv1.op115__output: [0.0, 1.918]
    layer2.2.conv2.op121__output: [0.0, 1.715]
    layer2.2.conv3.op127__output: [0.0, 4.581]
    layer2.3.conv1.op133__output: [0.0, 2.362]
    layer2.3.conv2.op139__output: [0.0, 2.066]
    layer2.3.conv3.op145__output: [0.0, 4.797]
    layer3.0.conv1.op151__output: [0.0, 3.252]
    layer3.0.conv2.op157__output: [0.0, 1.854]
    layer3.0.downsample.0.op168__output: [-1.53, 2.037]
    layer3.0.conv3.op169__output: [0.0, 3.539]
    layer3.1.conv1.op175__output: [0.0, 2.681]
    layer3.1.conv2.op181__output: [0.0, 2.743]
    layer3.1.conv3.op187__output: [0.0, 6.279]
    layer3.2.conv1.op193__output: [0.0, 1.719]
    layer3.2.conv2.op199__output: [0.0, 1.212]
    layer3.2.conv3.op205__output: [0.0, 5.806]
    layer3.3.conv1.op211__output: [0.0, 1.555]
    layer3.3.conv2.op217__output: [0.0, 1.299]
    layer3.3.conv3.op223__output: [0.0, 6.379]
    layer3.4.conv1.op229__output: [0.0, 1.627]
    layer3.4.conv2.op235__output: [0.0, 1.742]
    layer3.4.conv3.op241__output: [0.0, 7.332]
    layer3.5.conv1.op247__output: [0.0, 3.58]
    layer3.5.conv2.op253__output: [0.0, 6.906]
    layer3.5.conv3.op259__output: [0.0, 4.966]
    layer4.0.conv1.op265__output: [0.0, 2.502]
    layer4.0.conv2.op271__output: [0.0, 1.957]
    layer4.0.downsample.0.op282__output: [-3.1, 6.281]
    layer4.0.conv3.op283__output: [0.0, 8.838]
    layer4.1.conv1.op289__output: [0.0, 3.119]
    layer4.1.conv2.op295__output: [0.0, 1.589]
    layer4.1.conv3.op301__output: [0.0, 9.75]
    layer4.2.conv1.op307__output: [0.0, 3.039]
    layer4.2.conv2.op313__output: [0.0, 1.628]
    layer4.2.conv3.op319__output: [0.0, 17.95]
  default: true
  float32_and_int8:
    top1 on indian: [55.86, 55.95]
scores:
  indian: {photos: 620, top1: 55.95, top5: 84.47, top10: 91.49, calibration_error: 4.52, ran_as: mxnet int8}
