"""The benchmark's peers, from files to outputs. Photos are decoded whole, ahead of the network."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pillow_heif
import timm
import torch
from PIL import Image
from timing import Stream, report

pillow_heif.register_heif_opener()
CORES = len(os.sched_getaffinity(0))
SIGLIP = "google/siglip2-base-patch16-224"


def streaming(prepare: Callable[[Image.Image], Any], network: Callable[[Any], Any], batch: int) -> Stream:
    def stream(paths: list[Path]) -> Iterator[object]:
        with ThreadPoolExecutor(CORES) as pool, torch.inference_mode():
            prepared = pool.map(lambda path: prepare(Image.open(path).convert("RGB")), paths)
            for start in range(0, len(paths), batch):
                yield from network(torch.stack([next(prepared) for _ in paths[start : start + batch]]))

    return stream


def in_openvino(model: Any, calibration: list[Any] | None = None) -> Callable[[Any], Any]:
    import openvino

    graph = openvino.convert_model(model, example_input=torch.zeros(1, 3, 224, 224), input=[1, 3, 224, 224])
    if calibration:
        import nncf

        graph = nncf.quantize(graph, nncf.Dataset(calibration), subset_size=len(calibration))
    compiled = openvino.compile_model(graph, "CPU", {"PERFORMANCE_HINT": "THROUGHPUT"})
    queue, outputs = openvino.AsyncInferQueue(compiled), []
    queue.set_callback(lambda request, _: outputs.append(request.get_output_tensor().data.copy()))

    def network(images: Any) -> list[Any]:
        outputs.clear()
        for image in images:
            queue.start_async(image[None].numpy())
        queue.wait_all()
        return list(outputs)

    return network


class Pooled(torch.nn.Module):
    def __init__(self, tower: Any) -> None:
        super().__init__()
        self.tower = tower

    def forward(self, pixels: Any) -> Any:
        return self.tower(pixel_values=pixels).pooler_output


def make(name: str) -> Stream:
    torch.set_num_threads(CORES)
    if name.startswith("resnet50"):
        model = timm.create_model("resnet50.a1_in1k", pretrained=True).eval().to(memory_format=torch.channels_last)
        prepare = timm.data.create_transform(**timm.data.resolve_data_config(model=model))
        if name == "resnet50_timm":
            return streaming(prepare, lambda x: model(x.to(memory_format=torch.channels_last)), 8)
        return streaming(prepare, in_openvino(model, [torch.randn(1, 3, 224, 224) for _ in range(8)]), 16)
    import transformers

    if name == "detr_transformers":
        from detr import Detr

        detr = Detr()
        return lambda paths: (list(detr.detect(path, 0.5)) for path in paths)
    model = Pooled(transformers.SiglipVisionModel.from_pretrained(SIGLIP)).eval()
    processor = transformers.AutoImageProcessor.from_pretrained(SIGLIP)
    network = model if name == "siglip2_transformers" else in_openvino(model)
    return streaming(lambda image: processor(image, return_tensors="pt")["pixel_values"][0], network, 8)


if __name__ == "__main__":
    report(make)
