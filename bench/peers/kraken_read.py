"""kraken's recogniser at its default shape, with random weights, on all cores.

usage: kraken_read.py LINES. Prints the seconds that the lines took, from file to text, without start-up.
"""

import glob
import sys
import time

import torch
from kraken.lib import vgsl
from kraken.lib.codec import PytorchCodec
from kraken.lib.dataset import ImageInputTransforms
from kraken.lib.models import TorchSeqRecognizer
from PIL import Image

SPEC = (
    "[1,120,0,1 Cr3,13,32 Do0.1,2 Mp2,2 Cr3,13,32 Do0.1,2 Mp2,2 Cr3,9,64 Do0.1,2 Mp2,2 Cr3,9,64 Do0.1,2 "
    "S1(1x0)1,3 Lbx200 Do0.1,2 Lbx200 Do0.1,2 Lbx200 Do O1c38]"
)
network = vgsl.TorchVGSLModel(vgsl=SPEC)
network.add_codec(PytorchCodec([chr(0x621 + i) for i in range(37)]))
network.eval()
reader = TorchSeqRecognizer(network, device="cpu")
prepare = ImageInputTransforms(1, 120, 0, 1, (16, 0), valid_norm=False)
paths = sorted(glob.glob(f"{sys.argv[1]}/*.png"))
with torch.inference_mode():
    reader.predict_string(prepare(Image.open(paths[0]))[None])
    began = time.perf_counter()
    for path in paths:
        reader.predict_string(prepare(Image.open(path))[None])
print(time.perf_counter() - began)
