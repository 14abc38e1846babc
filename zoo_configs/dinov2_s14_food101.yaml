format: 1
name: dinov2_s14_food101
summary: A small, quick recogniser, and the backbone of `foodzoo teach`
architecture: dinov2
input: {size: 224, resize: center, crop: 0.875}
classes: food101
data: LVD-142M (the backbone); Food-101, with SigLIP 2's soft labels
terms: Research (Food-101); the backbone is Apache-2.0
recipes:
  shipped:
    backbone: dinov2_s14
    storage: float16
    stages:
      - task: head
        teacher: siglip2_b16_food101
        data:
          - {path: food-101, per_class: 80, distil: 0.7}
          - {path: food-101, per_class: 250, weight: 0.5}
          - {path: food-101-64px, per_class: 90, weight: 0.8, shifted: true}
weights:
- {backbone: dinov2_s14}
- {file: dinov2_s14_food101-8125e346f4f6.safetensors, sha256: 8125e346f4f6b89be05562f8b9f11ce183e8f2de5fe5f4a895691b0cd099a7fb}
int8:
  keep_float: [contract, s\.0\.]
  bfloat16: true
  ranges:
    op26__output: [-20.97, 20.75]
    layers.1.qkv.op29__output: [-12.2, 12.52]
    op32__output: [-3.812, 3.382]
    layers.1.project.op35__output: [-1.004, 0.2925]
    op39__output: [-18.04, 18.66]
    layers.1.mlp.expand.op42__output: [-0.17, 8.031]
    op49__output: [-22.66, 22.62]
    layers.2.qkv.op52__output: [-10.61, 11.27]
    op55__output: [-2.363, 2.929]
    layers.2.project.op58__output: [-0.8254, 0.5011]
    op62__output: [-15.93, 25.3]
    layers.2.mlp.expand.op65__output: [-0.17, 13.42]
    op72__output: [-29.67, 29.08]
    layers.3.qkv.op75__output: [-38.49, 36.92]
    op78__output: [-2.509, 2.347]
    layers.3.project.op81__output: [-0.3085, 0.1553]
    op85__output: [-17.26, 32.14]
    layers.3.mlp.expand.op88__output: [-0.17, 3.188]
    op95__output: [-15.47, 22.34]
    layers.4.qkv.op98__output: [-7.274, 7.833]
    op101__output: [-2.591, 2.771]
    layers.4.project.op104__output: [-0.3345, 0.1857]
    op108__output: [-17.11, 32.48]
    layers.4.mlp.expand.op111__output: [-0.17, 3.251]
    op118__output: [-15.85, 19.17]
    layers.5.qkv.op121__output: [-8.12, 8.72]
    op124__output: [-2.453, 2.122]
    layers.5.project.op127__output: [-0.8668, 0.2325]
    op131__output: [-15.07, 33.13]
    layers.5.mlp.expand.op134__output: [-0.17, 3.58]
    op141__output: [-15.21, 22.69]
    layers.6.qkv.op144__output: [-7.058, 8.354]
    op147__output: [-3.173, 2.824]
    layers.6.project.op150__output: [-1.386, 0.3868]
    op154__output: [-18.93, 35.96]
    layers.6.mlp.expand.op157__output: [-0.17, 4.435]
    op164__output: [-19.72, 19.64]
    layers.7.qkv.op167__output: [-7.827, 7.476]
    op170__output: [-1.84, 2.063]
    layers.7.project.op173__output: [-1.777, 0.5508]
    op177__output: [-19.54, 19.08]
    layers.7.mlp.expand.op180__output: [-0.17, 9.461]
    op187__output: [-18.76, 19.7]
    layers.8.qkv.op190__output: [-9.242, 7.25]
    op193__output: [-3.599, 2.856]
    layers.8.project.op196__output: [-2.29, 0.895]
    op200__output: [-19.58, 22.36]
    layers.8.mlp.expand.op203__output: [-0.17, 4.699]
    op210__output: [-23.99, 25.83]
    layers.9.qkv.op213__output: [-9.679, 8.678]
    op216__output: [-2.461, 3.08]
    layers.9.project.op219__output: [-2.055, 1.039]
    op223__output: [-21.33, 23.91]
    layers.9.mlp.expand.op226__output: [-0.17, 10.89]
    op233__output: [-19.85, 28.57]
    layers.10.qkv.op236__output: [-9.747, 9.327]
    op239__output: [-2.255, 2.291]
    layers.10.project.op242__output: [-2.791, 1.241]
    op246__output: [-25.53, 26.5]
    layers.10.mlp.expand.op249__output: [-0.17, 6.239]
    op256__output: [-18.04, 32.0]
    layers.11.qkv.op259__output: [-19.71, 15.97]
    op262__output: [-3.127, 3.395]
    layers.11.project.op265__output: [-13.21, 6.43]
    op269__output: [-13.28, 12.47]
    layers.11.mlp.expand.op272__output: [-0.17, 4.734]
  default: true
  float32_and_int8:
    top1 on food-101: [84.5, 84.32]
scores:
  food-101: {photos: 1769, top1: 84.32, top5: 96.68, top10: 98.68, calibration_error: 2.04, ran_as: mxnet int8}
speed: 49
