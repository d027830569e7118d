"""The published generator and its preprocessing in PyTorch, as far as its description goes."""

import numpy as np
import torch
from PIL import Image
from torch import nn


def two_convs(inputs, outputs, bias, norm):
    def layers(n):
        return nn.Conv2d(n, outputs, 3, padding=1, bias=bias), norm(outputs), nn.ReLU()

    return nn.Sequential(*layers(inputs), *layers(outputs))


class UNet(nn.Module):
    """`layout` is the order of the decoder's layers in the state_dict, and changes nothing else."""

    def __init__(self, base=64, depth=4, bias=False, norm=nn.BatchNorm2d, layout="interleaved", skip_first=True, finish=torch.sigmoid):
        super().__init__()
        self.skip_first, self.finish, self.depth = skip_first, finish, depth
        widths = [base << level for level in range(depth + 1)]
        ups = [(f"grow{i}", nn.ConvTranspose2d(2 * w, w, 2, 2)) for i, w in enumerate(reversed(widths[:-1]))]
        convs = [(f"dec{i}", two_convs(2 * w, w, bias, norm)) for i, w in enumerate(reversed(widths[:-1]))]
        encoder = [(f"enc{i}", two_convs(n, w, bias, norm)) for i, (n, w) in enumerate(zip([3] + widths, widths))]
        order = {
            "interleaved": encoder + [layer for pair in zip(ups, convs) for layer in pair],
            "grouped": encoder + ups + convs,
            "decoder-first": convs + ups + encoder,
        }[layout]
        for name, layer in order:
            self.add_module(name, layer)
        self.out = nn.Conv2d(base, 3, 1)

    def forward(self, x):
        skips = []
        for i in range(self.depth + 1):
            x = getattr(self, f"enc{i}")(nn.functional.max_pool2d(x, 2) if i else x)
            skips.append(x)
        for i, skip in enumerate(reversed(skips[:-1])):
            x = getattr(self, f"grow{i}")(x)
            x = getattr(self, f"dec{i}")(torch.cat([skip, x] if self.skip_first else [x, skip], 1))
        return self.finish(self.out(x))


def scaled(path):
    image = Image.open(path).convert("RGB")
    return image.resize((int(64 * image.width / image.height), 64), Image.BICUBIC)


def to_tensor(image):
    return torch.from_numpy(np.array(image)).permute(2, 0, 1)[None] / 255


def to_strip(line, multiple=16):
    return nn.functional.pad(line, (0, max(1152, -(-line.shape[3] // multiple) * multiple) - line.shape[3]))


def to_canvas(line):
    mirrored = line.transpose(Image.FLIP_LEFT_RIGHT)
    canvas = Image.new("RGB", (384, 384))
    for row, left in enumerate(range(0, line.width, 384)):
        canvas.paste(mirrored.crop((left, 0, min(left + 384, line.width), 64)), (0, 64 * row))
    return (to_tensor(canvas) - 0.5) / 0.5


@torch.no_grad()
def restore(model, source, target):
    line = to_tensor(scaled(source))
    restored = model(to_strip(line, 2**model.depth))[0, :, :, : line.shape[3]]
    Image.fromarray((restored.clamp(0, 1) * 255).round().byte().permute(1, 2, 0).numpy()).save(target)


def lively(model):
    """Random weights that keep the signal's size, and norms that do something: a wrong match then shows."""
    for layer in model.modules():
        if isinstance(layer, nn.Conv2d):
            nn.init.kaiming_uniform_(layer.weight)
        if isinstance(layer, (nn.BatchNorm2d, nn.InstanceNorm2d)):
            for tensor, centre in (layer.weight, 1), (layer.bias, 0), (layer.running_mean, 0), (layer.running_var, 1):
                if tensor is not None:
                    nn.init.uniform_(tensor, centre - 0.3, centre + 0.3)
    return model.eval()
