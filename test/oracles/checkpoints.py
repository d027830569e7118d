"""Saves generators the ways that people do, with what each makes of the lines in FOLDER/lines.

usage: checkpoints.py FOLDER BASE   or   checkpoints.py load FILE BASE ORIGINAL
"""

import argparse
import json
import os
import sys
from functools import partial

import torch
from published import UNet, lively, restore
from safetensors.torch import load_file, save_file
from torch import nn

torch.manual_seed(0)

if sys.argv[1] == "load":
    model = UNet(int(sys.argv[3]))
    model.load_state_dict(load_file(sys.argv[2]))
    original = torch.load(sys.argv[4])
    print(json.dumps(all(torch.equal(value, original[name]) for name, value in model.state_dict().items())))
    sys.exit()

folder, base = sys.argv[1], int(sys.argv[2])


class Trap:
    """Unpickling this in Python would make a folder."""

    def __reduce__(self):
        return os.mkdir, (f"{folder}/pickle-ran",)


def case(name, model, wrap=lambda state: state):
    state = wrap(model.state_dict())
    (save_file if name.endswith(".safetensors") else torch.save)(state, f"{folder}/{name}")
    os.mkdir(f"{folder}/{name}.expected")
    for line in os.listdir(f"{folder}/lines"):
        restore(model, f"{folder}/lines/{line}", f"{folder}/{name}.expected/{line}")


@torch.no_grad()
def copier(**options):
    """Passes the image along the top skip, so it reproduces a clean line under its own reading and no other."""
    model = UNet(4, finish=lambda y: y, **options).eval()
    for conv, first in (model.enc0[0], 0), (model.enc0[3], 0), (model.dec3[0], 4), (model.dec3[3], 0), (model.out, 0):
        conv.weight.zero_()
        for c in range(3):
            conv.weight[c, first + c, conv.kernel_size[0] // 2, conv.kernel_size[0] // 2] = 1
    model.out.bias.zero_()
    return model


def net(**options):
    return lively(UNet(base, **options))


def numbered(state):
    prefixes = list(dict.fromkeys(name.rpartition(".")[0] for name in state))
    return {f"layer{prefixes.index(name.rpartition('.')[0])}.{name.rpartition('.')[2]}": value for name, value in state.items()}


def wrapped(state):
    other = net().state_dict()
    prefixed = {f"module.{name}": value for name, value in state.items()}
    return {"epoch": 20, "args": argparse.Namespace(lr=2e-4), "trap": Trap(), "ema": other, "generator": prefixed}


case("plain.pt", net())
if base < 64:
    case("grouped.pth", net(layout="grouped", bias=True))
    case("decoder-first.pt", net(layout="decoder-first"))
    case("wrapped.pt", net(), wrapped)
    case("numbered.pt", net(layout="grouped"), numbered)
    case("sorted.safetensors", net(bias=True))
    case("channels-last.pt", net().to(memory_format=torch.channels_last))
    case("half.pt", net().half().float(), lambda state: {name: value.half() for name, value in state.items()})
    case("shallow.pt", lively(UNet(base, 2)))
    case("instance.pt", net(norm=partial(nn.InstanceNorm2d, affine=True)))
    case("other-reading.pt", copier(skip_first=False))
    torch.save({**net().state_dict(), "attention.weight": torch.ones(5, 7)}, f"{folder}/misfit.pt")
    torch.save(nn.Linear(3, 2).state_dict(), f"{folder}/linear.pt")
