"""The check on the notebooks' outputs can fail."""

import os
import shutil
import subprocess
import sys

import pytest
from helpers import edit

from larkfield.files import SHIPPED


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (None, None, None),
        ("data/shop/order_items.csv", "LK-640436,PLANTER,1,89.00", "LK-640436,PLANTER,1,88.00"),
        ("data/shop/products.csv", "Cedar planter,89.00", "Cedar planter,88.00"),
        ("recordings/chat-strong/agent.jsonl", "shed", "hut"),
    ],
)
def test_nbval_notices_a_changed_price_or_answer(tmp_path, file, old, new):
    for folder in "larkfield", "data", "recordings", "notebooks":
        shutil.copytree(SHIPPED / folder, tmp_path / folder)
    if file:
        edit(tmp_path / file, old, new)
    number = "06" if "products" in str(file) else "01" if "order_items" in str(file) else "00"
    command = [
        sys.executable,
        "-m",
        "pytest",
        "--nbval",
        "-x",
        *tmp_path.glob(f"notebooks/{number}*"),
    ]
    env = os.environ | {"PYTHONPATH": str(tmp_path), "PYTEST_ADDOPTS": ""}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == (1 if file else 0), done.stdout
    assert ("Cell outputs differ" in done.stdout) == bool(file)
