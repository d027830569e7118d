"""A recipe's pixel loss and optimizer in eager PyTorch, on the batches that Tarmim's sampler sends to its input.

usage: training_step.py RECIPE WEIGHTS float32|bfloat16 WARM_UP. Prints the seconds of a step, waiting for data included.
"""

import json
import struct
import sys
import time

import torch
import torch.nn.functional as F
from safetensors.torch import load_file

sys.path.insert(0, "test/oracles")
from networks import Net  # noqa: E402

recipe, fast, warm_up = json.load(open(sys.argv[1])), sys.argv[3] == "bfloat16", int(sys.argv[4])
shape, terms, settings = recipe["architecture"], recipe["loss"], recipe["optimizer"]
layout = torch.channels_last if fast else torch.contiguous_format
weights = {name: (value.to(memory_format=layout) if value.dim() == 4 else value) for name, value in load_file(sys.argv[2]).items()}
learned = {name: value.requires_grad_() for name, value in weights.items() if "running" not in name}
by_muon = [value for name, value in learned.items() if settings.get("muon") and value.dim() == 4 and "head" not in name]
momenta = [torch.zeros_like(value) for value in by_muon]
by_adam = [value for value in learned.values() if not any(value is other for other in by_muon)]
adam = torch.optim.AdamW(by_adam, settings["learningRate"], settings["betas"], weight_decay=settings["weightDecay"], fused=not fast)


def steps():
    """Each step is a JSON list of its batches' shapes, after its length, and then their bytes."""
    stream = sys.stdin.buffer
    while head := stream.read(4):
        shapes = json.loads(stream.read(struct.unpack("<I", head)[0]))
        yield [{name: read(stream, size, name == "units") for name, size in batch.items()} for batch in shapes]


def read(stream, size, floats):
    data = bytearray(stream.read(torch.Size(size).numel() * (4 if floats else 1)))
    values = torch.frombuffer(data, dtype=torch.float32 if floats else torch.uint8).view(size)
    return values if floats else values.permute(0, 3, 1, 2).contiguous() / 255


def loss_of(batch):
    clean, damaged, real, unit = batch["clean"], batch["damaged"], batch["real"], batch["units"]
    image = (damaged / unit).contiguous(memory_format=layout)
    with torch.autocast("cpu", torch.bfloat16, enabled=fast):
        if shape["kind"] == "unet":
            return ((Net(weights).unet(image, shape).float() - clean) * real).abs().sum() / 3
        restored, altered, lost = Net(weights).compact_with_logits(image, shape)
    restored = restored * unit
    target = torch.maximum(clean, batch["barren"] * unit * 0.95)
    error, sound = (restored - target) * real, real - batch["altered"]
    darkening = (torch.minimum(damaged, target) - restored).relu() * (torch.maximum(sound, damaged < target) + batch["unguessable"] + batch["barren"])
    size = error.abs()
    pixels = terms["pixels"] * size.sum() + terms["squared"] * error.square().sum() + terms["sound"] * (size * sound).sum()
    if "logSquared" in terms:
        counts = 3 * real.sum((1, 2, 3))
        pixels = pixels + terms["logSquared"] * (counts * torch.log1p(error.square().sum((1, 2, 3)) / (counts * 1.25e-4))).sum()
    masks = sum(
        terms[name] * F.binary_cross_entropy_with_logits(logits, batch[name], real, reduction="sum")
        for name, logits in (("altered", altered), ("lost", lost))
    )
    return (pixels + terms["invented"] * darkening.sum()) / 3 + masks


@torch.no_grad()
def muon_step(weight, momentum, rate):
    x = weight.grad.lerp(momentum.lerp_(weight.grad, 0.07), 0.93).flatten(1)
    x = (x / (x.norm() + 1e-12)).to(torch.bfloat16 if fast else torch.float32)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    weight.mul_(1 - rate * settings["weightDecay"]).add_(x.view(weight.shape), alpha=-rate * 0.2 * max(x.shape) ** 0.5)
    weight.grad = None


ends = []
for batches in steps():
    loss = sum(map(loss_of, batches)) / sum(batch["real"].sum() for batch in batches)
    loss.backward()
    if "clip" in settings:
        torch.nn.utils.clip_grad_norm_(learned.values(), settings["clip"])
    adam.step()
    adam.zero_grad()
    for weight, momentum in zip(by_muon, momenta):
        muon_step(weight, momentum, settings["learningRate"])
    assert loss.isfinite()
    ends.append(time.perf_counter())
print((ends[-1] - ends[warm_up - 1]) / (len(ends) - warm_up))
