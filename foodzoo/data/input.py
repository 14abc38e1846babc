"""The `input` section of a model's record: how a photo becomes its pixels."""

from dataclasses import asdict, dataclass, field

from foodzoo.errors import UsageError


@dataclass
class Input:
    size: int = 224
    resize: str = "center"
    crop: float = 0.875
    equalize: bool = False
    mean: list[float] = field(default_factory=lambda: [0.485, 0.456, 0.406])
    std: list[float] = field(default_factory=lambda: [0.229, 0.224, 0.225])

    def __post_init__(self) -> None:
        sane = isinstance(self.size, int) and 16 <= self.size <= 2048 and 0 < self.crop <= 1
        if not (
            sane and self.resize in ("center", "stretch") and len(self.mean) == len(self.std) == 3 and min(self.std) > 0
        ):
            raise UsageError(f"impossible input section: {asdict(self)}")

    @property
    def pixels_needed(self) -> int:
        """The length of a photo's short side from which nothing has to be enlarged."""
        return round(self.size / self.crop) if self.resize == "center" else self.size
