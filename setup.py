"""The two MXNet builds overwrite each other, so an extra can't choose between them. FOODZOO_MXNET does."""

import os

from setuptools import find_packages, setup

CUDA = ("cuda-runtime", "cuda-nvrtc", "nvtx", "cublas", "cufft", "curand", "cusolver", "nccl")
BUILDS = {
    "cpu": ["mxnet==1.9.1"],
    "cu112": ["mxnet-cu112==1.9.1", "nvidia-cudnn-cu11<9", *(f"nvidia-{name}-cu11" for name in CUDA)],
}
build = os.environ.get("FOODZOO_MXNET") or "cpu"
if build not in BUILDS:
    raise SystemExit(f"FOODZOO_MXNET is {build!r}; expected one of {', '.join(BUILDS)}")

setup(
    packages=[*find_packages(include=["foodzoo*"]), "foodzoo.zoo_configs"],
    package_dir={"foodzoo": "foodzoo", "foodzoo.zoo_configs": "zoo_configs"},
    install_requires=[
        *BUILDS[build],
        "filelock",
        "gluoncv==0.10.5.post0",
        "huggingface_hub>=0.23",
        "jinja2",
        "matplotlib>=3.6",
        "numpy>=1.23,<2",
        "opencv-python<4.12",  # later ones need numpy 2
        "pillow>=11.3",  # reads AVIF
        "pillow-heif>=1.0",
        "platformdirs",
        "pyyaml",
        "requests",
        "safetensors>=0.4",
        "scipy",
        "sentencepiece",
        "setuptools; python_version >= '3.12'",  # MXNet imports distutils
        "threadpoolctl>=3",
        "tqdm",
    ],
)
