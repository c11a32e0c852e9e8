"""Where the scripts read and write."""

from pathlib import Path

MODELS = Path(__file__).resolve().parent.parent
SAMPLES = MODELS / "samples"
FIXTURES = MODELS.parent / "tests" / "fixtures" / "bundled"
# Downloads and checkpoints; ignored by git.
CACHE = MODELS / ".cache"


def model_file(name: str) -> Path:
    return MODELS / name / "model.onnx"


def checkpoint_file(name: str) -> Path:
    return CACHE / f"{name}.pt"
