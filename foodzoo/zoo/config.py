"""A model's YAML: the one record of its architecture, input, labels, weights, recipes and scores."""

import difflib
import fnmatch
import re
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from foodzoo.data.input import Input
from foodzoo.data.labels import checked_menu
from foodzoo.errors import UsageError, WeightsError
from foodzoo.files import read_lines, read_text, write_text

#: Version of model folders and checkpoints.
FORMAT = 1
DEFAULT_MODEL = "dishnet"
PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the configs inside the package; a checkout, beside it.
CONFIGS = PACKAGE / "zoo_configs" if (PACKAGE / "zoo_configs").is_dir() else PACKAGE.parent / "zoo_configs"
SHIPPED = PACKAGE / "weights"
FOLDER_CONFIG = "model.yaml"


def plain_name(name: object) -> str:
    """`name`, if it can only mean an entry directly inside one folder."""
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.-]*", name):
        raise UsageError(f"{name!r} is not a plain name of letters, digits, dots and dashes")
    return name


@dataclass
class Weights:
    """One source of tensors: a `file` with its `sha256`, a hub `backbone`, or the body of another zoo `model`."""

    file: str | None = None
    sha256: str | None = None
    backbone: str | None = None
    model: str | None = None

    def __post_init__(self) -> None:
        names = [plain_name(name) for name in (self.file, self.backbone, self.model) if name is not None]
        if len(names) != 1 or bool(self.file) != bool(self.sha256):
            raise UsageError("each weights entry is a file with its sha256, a backbone, or a model")


@dataclass
class ModelConfig:
    name: str
    architecture: str
    classes: list[str]
    summary: str = ""
    input: Input = field(default_factory=Input)
    options: dict[str, Any] = field(default_factory=dict)
    members: dict[str, str] = field(default_factory=dict)
    #: Later entries replace tensors of earlier ones. None: the model has not been trained.
    weights: list[Weights] | None = None
    #: Other names of a class, as data sets spell them.
    synonyms: dict[str, str] = field(default_factory=dict)
    int8: dict[str, Any] = field(default_factory=dict)
    recipes: dict[str, Any] = field(default_factory=dict)
    data: str = ""
    terms: str = ""
    scores: dict[str, Any] = field(default_factory=dict)
    #: Photos a second, as the benchmark recorded it.
    speed: float | None = None
    #: Where a user's own model lives; None for the zoo's.
    folder: Path | None = None

    def file(self, name: str) -> Path:
        return (self.folder or SHIPPED) / name

    def member(self, role: str) -> "ModelConfig":
        """A member is a model folder inside this one, or else a zoo model."""
        name = plain_name(self.members[role])
        inside = self.folder / name if self.folder else None
        if inside and inside.is_dir() and not inside.is_symlink():
            return load_config(inside)
        return zoo_config(name)

    def save(self, folder: Path) -> None:
        record = {"format": FORMAT} | {key: value for key, value in asdict(self).items() if value and key != "folder"}
        if self.weights is not None:
            record["weights"] = [{k: v for k, v in asdict(entry).items() if v} for entry in self.weights]
        write_text(folder / FOLDER_CONFIG, yaml.safe_dump(record, allow_unicode=True, sort_keys=False))


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        record = yaml.load(read_text(path), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except (yaml.YAMLError, RecursionError) as error:
        raise UsageError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(record, dict):
        raise UsageError(f"{path} is not a model config")
    return record


@cache
def _labels(name: str) -> list[str]:
    return read_lines(CONFIGS / "labels" / f"{plain_name(name)}.txt")


def _parse(path: Path, folder: Path | None) -> ModelConfig:
    record = read_yaml(path)
    if (version := record.pop("format", None)) != FORMAT:
        raise UsageError(f"{path} has format {version!r}; this foodzoo reads format {FORMAT}")
    try:
        classes = record.pop("classes")
        record["classes"] = checked_menu(_labels(classes) if isinstance(classes, str) else classes)
        record["input"] = Input(**record.get("input", {}))
        if record.get("weights") is not None:
            record["weights"] = [Weights(**entry) for entry in record["weights"]]
        config = ModelConfig(**record, folder=folder)
        plain_name(config.name), plain_name(config.architecture)
        sections = (config.options, config.members, config.synonyms, config.int8, config.recipes, config.scores)
        if not all(isinstance(section, dict) for section in sections):
            raise UsageError("options, members, synonyms, int8, recipes and scores are mappings")
    except (KeyError, TypeError, UsageError) as error:
        raise UsageError(f"{path} is damaged: {error}") from error
    return config


def get_model_list(pattern: str = "*") -> list[str]:
    """The zoo's model names that match a wildcard pattern."""
    return sorted(fnmatch.filter((path.stem for path in CONFIGS.glob("*.yaml")), pattern))


def zoo_config(name: str) -> ModelConfig:
    names = get_model_list()
    if name not in names:
        nearest = difflib.get_close_matches(name.lower(), names, cutoff=0.4)
        hint = f"did you mean {', '.join(nearest)}?" if nearest else "`foodzoo list` shows the zoo"
        raise UsageError(f"no model or model folder is called {name!r}; {hint}")
    return _parse(CONFIGS / f"{name}.yaml", None)


def load_config(model: str | Path) -> ModelConfig:
    """The config of a zoo name, a model folder or a YAML file. A zoo name wins; `./NAME` means the folder."""
    path = Path(model)
    if model not in get_model_list():
        if path.is_dir():
            return _parse(path / FOLDER_CONFIG, path)
        if path.suffix in (".yaml", ".yml"):
            return _parse(path, path.parent)
    return zoo_config(str(model))


@dataclass
class Backbone:
    """Someone else's weights on the hub, and the file that they become."""

    name: str
    repo: str
    revision: str
    sha256: str
    bytes: int
    terms: str
    filename: str = "model.safetensors"
    #: A converter of `foodzoo.zoo.convert`; without one the file is kept as it is.
    convert: str | None = None
    #: Download only the tensors whose names match this pattern.
    only: str | None = None

    @property
    def file(self) -> str:
        return f"{self.name}-{self.sha256[:12]}{Path(self.filename).suffix}"


def backbones() -> dict[str, Backbone]:
    return {path.stem: Backbone(path.stem, **read_yaml(path)) for path in sorted(CONFIGS.glob("hub/*.yaml"))}


def backbone(name: str) -> Backbone:
    if name not in (known := backbones()):
        raise UsageError(f"no backbone is called {name!r}; there are {', '.join(known)}")
    return known[name]


def sources(config: ModelConfig) -> list[tuple[ModelConfig, Weights]] | None:
    """Every file and backbone that a model loads, with the config that names it. None if any part is untrained."""
    if config.weights is None:
        return None
    parts = [sources(config.member(role)) for role in config.members]
    parts += [sources(zoo_config(entry.model)) if entry.model else [(config, entry)] for entry in config.weights]
    return None if None in parts else [source for part in parts for source in part or []]


def downloads(config: ModelConfig) -> list[Backbone]:
    names = dict.fromkeys(entry.backbone for _, entry in sources(config) or [])
    return [backbone(name) for name in names if name]


def download_note(config: ModelConfig) -> str:
    if sources(config) is None:
        return "no weights"
    size = sum(part.bytes for part in downloads(config))
    return f"{size / 1e6:.0f} MB" if size else "none"


def require_weights(config: ModelConfig) -> ModelConfig:
    if config.weights is None:
        raise WeightsError(
            f"{config.name} has no weights; train it with `foodzoo train {config.name} --data DIR --out FOLDER` "
            "and load FOLDER, or pass pretrained=False"
        )
    return config


def offline_models() -> list[str]:
    configs = map(zoo_config, get_model_list())
    return [config.name for config in configs if sources(config) and not downloads(config)]
