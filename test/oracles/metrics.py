"""jiwer's CER and WER, and scikit-image's PSNR and SSIM, for the cases in a JSON file."""

import json
import sys

import jiwer
from skimage.io import imread
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

cases = json.load(open(sys.argv[1], encoding="utf-8"))
references, readings = map(list, zip(*cases["texts"]))
pairs = [(imread(a), imread(b)) for a, b in cases["images"]]
print(json.dumps({
    "cer": 100 * jiwer.cer(references, readings),
    "wer": 100 * jiwer.wer(references, readings),
    "psnr": [peak_signal_noise_ratio(a, b) for a, b in pairs],
    "ssim": [structural_similarity(a, b, channel_axis=2) for a, b in pairs],
}))
