"""The examples in the README and the manual, as they stand."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gpublur

PROJECT = Path(__file__).parents[2]
EXAMPLES = [
    example
    for page in ["README.md", "docs/python.md"]
    for example in re.findall(r"^```python\n(.*?)^```$", (PROJECT / page).read_text("utf-8"), re.M | re.S)
]
IMAGE = np.random.default_rng(1).integers(0, 256, (300, 400, 3), np.uint8)


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_example_filters_its_input(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"gpublur": gpublur, "image": IMAGE}
    if "batch" in example:
        torch = pytest.importorskip("torch")
        torch.manual_seed(1)
        names["batch"] = torch.rand(4, 3, 20, 30)
    if "tiles" in example:
        names["tiles"] = pytest.importorskip("dask.array").from_array(IMAGE, (150, 200, -1))
    if "photo.jpg" in example:
        Image.fromarray(IMAGE).save("photo.jpg")
        names["image"] = Image.open("photo.jpg")
    source = np.array([*names.values()][-1])

    exec(example, names)

    result = np.asarray(names[re.findall(r"^(\w+) =", example, re.M)[-1]])
    assert (result.dtype, result.ndim) == (source.dtype, source.ndim)
    assert result.any()
    assert not np.array_equal(result, source)
