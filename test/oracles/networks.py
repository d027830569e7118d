"""Each network again, in PyTorch: its output and gradients for the given weights, and three steps of AdamW."""

import json
import sys

import torch
import torch.nn.functional as F
from safetensors.torch import load_file, save_file


class Net:
    def __init__(self, weights):
        self.w = weights

    def conv(self, x, name, **options):
        x = F.conv2d(x, self.w[f"{name}.weight"], self.w.get(f"{name}.bias"), **{"padding": "same", **options})
        if f"{name}_norm.weight" not in self.w:
            return x
        parts = [self.w[f"{name}_norm.{part}"] for part in ("weight", "bias")]
        return F.batch_norm(x, None, None, *parts, training=True)

    def act(self, x, name, **options):
        return self.conv(x, name, **options).relu()

    def blocks(self, x, name):
        i = 0
        while f"{name}.block{i}.a.weight" in self.w:
            x = x + self.conv(F.leaky_relu(self.conv(x, f"{name}.block{i}.a"), 0.1), f"{name}.block{i}.b")
            i += 1
        return x

    def compact(self, image, shape):
        return self.compact_with_logits(image, shape)[0]

    def compact_with_logits(self, image, shape):
        centred = x = (image - 1) * 2.5
        skips = []
        for level in range(len(shape["widths"])):
            x = self.blocks(self.conv(x, f"down{level}.enter", stride=2, padding=int(level == 0)), f"down{level}")
            skips.append(x)
        for level in reversed(range(len(skips) - 1)):
            x = self.blocks(skips[level] + F.interpolate(self.conv(x, f"up{level}.enter"), scale_factor=2), f"up{level}")
        maps = F.pixel_shuffle(self.conv(x, "head"), 2).float()
        gate = ((4 * maps[:, 4:5]).sigmoid() * 2.5 - 0.5).clamp(0, 1)
        return image + gate * (centred * maps[:, 3:4] + maps[:, :3]) / 2.5, 4 * maps[:, 4:5], 4 * maps[:, 5:6]

    def unet(self, x, shape):
        skips = []
        for level in range(shape["depth"] + 1):
            x = self.act(self.act(F.max_pool2d(x, 2) if level else x, f"down{level}.conv1"), f"down{level}.conv2")
            skips.append(x)
        for level in reversed(range(shape["depth"])):
            x = F.conv_transpose2d(x, self.w[f"up{level}.up.weight"], self.w[f"up{level}.up.bias"], 2)
            x = self.act(self.act(torch.cat([skips[level], x], 1), f"up{level}.conv1"), f"up{level}.conv2")
        return self.conv(x, "head").sigmoid()

    def lstm(self, x, name):
        own = {key[len(name) + 1 :]: value for key, value in self.w.items() if key.startswith(name)}
        layer = torch.nn.LSTM(x.shape[1], 128, bidirectional=True)
        return torch.func.functional_call(layer, own, x[:, :, 0].permute(2, 0, 1))[0].permute(1, 2, 0)[:, :, None]

    def crnn(self, x, _):
        x = self.act(self.act(x, "stem", stride=2, padding=1), "strokes", stride=2, padding=1)
        for stage in ("parts", "letters"):
            x = F.max_pool2d(self.act(self.act(x, f"{stage}1"), f"{stage}2"), (2, 1))
        x = self.lstm(self.act(x, "columns", padding=(0, 1)), "context1")
        return self.conv(x + self.lstm(x, "context2"), "head")

    def conv_reader(self, x, _):
        x = self.act(x, "stem", stride=2, padding=2)
        for i, stride in enumerate([2, (2, 1), (2, 1)], 1):
            x = self.act(x, f"down{i}", stride=stride, padding=1)
            x = (x + self.conv(x, f"block{i}")).relu()
        x = self.act(x, "columns", padding=0)
        for i, step in enumerate([1, 2, 3, 1], 1):
            x = x + self.act(x, f"context{i}", dilation=(1, step))
        return self.conv(x, "head")


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        shape = json.load(open(f"{folder}/architecture.json"))
        weights = load_file(f"{folder}/weights.safetensors")
        # Tarmim's layout, so that both round alike: one ReLU that falls the other way moves a gradient by a hundredth.
        weights = {name: value.to(memory_format=torch.channels_last) if value.dim() == 4 else value for name, value in weights.items()}
        image = weights.pop("input")
        learned = {name: value.requires_grad_() for name, value in weights.items() if "running" not in name}
        optimizer = torch.optim.AdamW(learned.values(), 1e-4, (0.5, 0.999), weight_decay=10)
        results, losses = {}, []
        for step in range(3):
            output = getattr(Net(weights), shape["kind"].replace("-", "_"))(image, shape)
            loss = output.square().mean()
            losses.append(loss.item())
            optimizer.zero_grad()
            loss.backward()
            if step == 0:
                results = {name: value.grad.clone(memory_format=torch.contiguous_format) for name, value in learned.items() if value.grad is not None}
                results["output"] = output.detach().contiguous()
            optimizer.step()
        save_file({**results, "losses": torch.tensor(losses)}, f"{folder}/expected.safetensors")
