"""Putting results into a model's record: trained weights into the zoo, int8 ranges, scores."""

import re
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from foodzoo.data.labels import label_key
from foodzoo.files import read_lines, read_text, write_text
from foodzoo.inference import int8
from foodzoo.zoo import menus
from foodzoo.zoo.config import CONFIGS, FOLDER_CONFIG, SHIPPED, ModelConfig, load_config
from foodzoo.zoo.folders import remove_outdated, write_hashed


def set_section(config: ModelConfig, key: str, value: Any) -> None:
    """Replace one top-level section of a model's YAML, and leave the rest as it was typed."""
    path = config.folder / FOLDER_CONFIG if config.folder else CONFIGS / f"{config.name}.yaml"
    rest = re.sub(rf"^{key}:.*\n(?:[ -].*\n)*", "", read_text(path), flags=re.MULTILINE)
    flow = None if isinstance(value, dict | list) else False  # innermost collections on one line
    section = yaml.safe_dump({key: value}, allow_unicode=True, sort_keys=False, default_flow_style=flow, width=120)
    write_text(path, rest + (section if value else ""))


def ship_weights(folder: Path) -> None:
    """Make a trained folder the zoo's model of that name. Ranges and scores of the old weights go."""
    trained = load_config(folder)
    shipped = load_config(trained.name)
    for entry in shipped.weights or []:
        if entry.file:
            (SHIPPED / entry.file).unlink(missing_ok=True)
    for entry in trained.weights or []:
        if entry.file:
            shutil.copy(trained.file(entry.file), SHIPPED / entry.file)
    set_section(shipped, "weights", [{k: v for k, v in asdict(entry).items() if v} for entry in trained.weights or []])
    set_section(shipped, "int8", int8.choices(shipped.int8))
    set_section(shipped, "scores", None)


def ship_menus() -> None:
    """Embed every name of the zoo's label lists, so that those menus need no text tower."""
    names = {label_key(name) for path in CONFIGS.glob("labels/*.txt") for name in read_lines(path)}
    texts = sorted(map(menus.prompt, names))
    rows = dict(zip(map(menus.text_key, texts), menus.encode(texts).astype(np.float16), strict=True))
    entry = write_hashed(rows, SHIPPED, "menus")
    write_text(menus.RECORD, yaml.safe_dump({"file": entry.file, "sha256": entry.sha256}))
    remove_outdated(SHIPPED, "menus", entry)
