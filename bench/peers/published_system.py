"""The published system in PyTorch: the 31.04 M U-Net, eager, float32, on all cores, one padded strip at a time.

usage: published_system.py LINES OUT WEIGHTS. Prints the seconds that the lines took, without start-up.
"""

import os
import sys
import time

import torch

sys.path.insert(0, "test/oracles")
from published import UNet, lively, restore  # noqa: E402

lines, out, weights = sys.argv[1:]
torch.manual_seed(0)
model = lively(UNet())
torch.save(model.state_dict(), weights)
names = sorted(os.listdir(lines))
restore(model, f"{lines}/{names[0]}", f"{out}/{names[0]}")
began = time.perf_counter()
for name in names:
    restore(model, f"{lines}/{name}", f"{out}/{name}")
print(time.perf_counter() - began)
