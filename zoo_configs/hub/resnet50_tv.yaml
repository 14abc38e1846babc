repo: timm/resnet50.tv_in1k
revision: 78f3ecfdb38e06d9b8397f662e7ab8fee96026fa
terms: BSD-3-Clause
convert: timm_resnet
sha256: a3a20875b05db5dcbe452d7bb09056745112b76ab24e4e92cf0b1d0b65d7ace8
bytes: 94269640
