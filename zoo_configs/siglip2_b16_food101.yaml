format: 1
name: siglip2_b16_food101
summary: The most accurate recogniser, and the one that takes any menu
architecture: siglip
input: {size: 224, resize: center, crop: 0.875, mean: [0.5, 0.5, 0.5], std: [0.5, 0.5, 0.5]}
classes: food101
data: WebLI (the backbone); Food-101's validation photos set one temperature
terms: Apache-2.0
recipes:
  shipped:
    backbone: siglip2_b16_vision
    storage: float32
    stages:
      - {task: names}
      - {task: temperature, data: [{path: food-101}]}
weights:
- {backbone: siglip2_b16_vision}
- {file: siglip2_b16_food101-3540f4f8080d.safetensors, sha256: 3540f4f8080da314903a5ef69a83d25971f4dcffa8c9cc8e5929e26b504675a1}
int8:
  keep_float: [s\.(5|9|10|11)\.mlp.contract]
  ranges:
    op3__output: [-12.19, 19.24]
    layers.0.qkv.op6__output: [-9.788, 11.55]
    op9__output: [-3.543, 3.395]
    layers.0.project.op12__output: [-7.386, 9.543]
    op16__output: [-31.54, 31.82]
    layers.0.mlp.expand.op19__output: [-0.17, 12.96]
    layers.0.mlp.contract.op22__output: [-9.281, 7.785]
    op26__output: [-14.49, 14.88]
    layers.1.qkv.op29__output: [-7.696, 8.858]
    op32__output: [-3.359, 3.702]
    layers.1.project.op35__output: [-4.34, 4.28]
    op39__output: [-15.71, 33.2]
    layers.1.mlp.expand.op42__output: [-0.17, 8.992]
    layers.1.mlp.contract.op45__output: [-5.936, 5.788]
    op49__output: [-16.29, 25.25]
    layers.2.qkv.op52__output: [-10.95, 10.1]
    op55__output: [-2.995, 4.09]
    layers.2.project.op58__output: [-3.026, 2.588]
    op62__output: [-10.57, 32.41]
    layers.2.mlp.expand.op65__output: [-0.17, 4.61]
    layers.2.mlp.contract.op68__output: [-1.969, 2.483]
    op72__output: [-22.62, 28.24]
    layers.3.qkv.op75__output: [-9.345, 13.09]
    op78__output: [-3.747, 3.239]
    layers.3.project.op81__output: [-2.459, 2.225]
    op85__output: [-13.21, 38.3]
    layers.3.mlp.expand.op88__output: [-0.17, 5.469]
    layers.3.mlp.contract.op91__output: [-2.293, 2.355]
    op95__output: [-19.87, 27.7]
    layers.4.qkv.op98__output: [-13.1, 9.482]
    op101__output: [-3.649, 4.801]
    layers.4.project.op104__output: [-3.76, 2.282]
    op108__output: [-18.35, 28.02]
    layers.4.mlp.expand.op111__output: [-0.17, 6.068]
    layers.4.mlp.contract.op114__output: [-3.195, 4.165]
    op118__output: [-19.46, 23.49]
    layers.5.qkv.op121__output: [-15.69, 8.923]
    op124__output: [-6.202, 4.271]
    layers.5.project.op127__output: [-4.286, 3.479]
    op131__output: [-18.4, 27.93]
    layers.5.mlp.expand.op134__output: [-0.17, 157.4]
    op141__output: [-21.49, 23.91]
    layers.6.qkv.op144__output: [-9.783, 10.22]
    op147__output: [-2.561, 3.166]
    layers.6.project.op150__output: [-5.576, 2.03]
    op154__output: [-28.11, 26.94]
    layers.6.mlp.expand.op157__output: [-0.17, 13.1]
    layers.6.mlp.contract.op160__output: [-15.4, 12.99]
    op164__output: [-22.35, 21.1]
    layers.7.qkv.op167__output: [-10.6, 10.38]
    op170__output: [-3.855, 2.99]
    layers.7.project.op173__output: [-1.967, 1.615]
    op177__output: [-30.33, 28.28]
    layers.7.mlp.expand.op180__output: [-0.17, 6.792]
    layers.7.mlp.contract.op183__output: [-2.093, 3.203]
    op187__output: [-22.0, 23.08]
    layers.8.qkv.op190__output: [-11.91, 10.59]
    op193__output: [-3.221, 4.608]
    layers.8.project.op196__output: [-1.641, 2.304]
    op200__output: [-94.78, 74.68]
    layers.8.mlp.expand.op203__output: [-0.17, 29.46]
    layers.8.mlp.contract.op206__output: [-5.791, 4.273]
    op210__output: [-17.91, 23.64]
    layers.9.qkv.op213__output: [-10.11, 10.86]
    op216__output: [-3.371, 3.658]
    layers.9.project.op219__output: [-2.49, 4.505]
    op223__output: [-179.7, 108.2]
    layers.9.mlp.expand.op226__output: [-0.17, 1765.0]
    op233__output: [-15.69, 27.21]
    layers.10.qkv.op236__output: [-10.45, 11.12]
    op239__output: [-5.744, 4.874]
    layers.10.project.op242__output: [-3.055, 4.503]
    op246__output: [-254.1, 341.4]
    layers.10.mlp.expand.op249__output: [-0.17, 331.5]
    op256__output: [-18.14, 31.14]
    layers.11.qkv.op259__output: [-8.99, 10.96]
    op262__output: [-4.815, 7.653]
    layers.11.project.op265__output: [-11.7, 7.111]
    op269__output: [-235.0, 290.9]
    layers.11.mlp.expand.op272__output: [-0.17, 206.3]
  default: true
  float32_and_int8:
    top1 on food-101: [91.65, 91.36]
scores:
  food-101: {photos: 1769, top1: 91.36, top5: 99.15, top10: 99.54, calibration_error: 2.4, ran_as: mxnet int8}
speed: 22
