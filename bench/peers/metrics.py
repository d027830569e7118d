"""jiwer's CER and WER and scikit-image's PSNR and SSIM, from arrays in memory.

usage: metrics.py CASES.json COUNT. The cases are gone through until COUNT lines are scored. Prints the seconds.
"""

import json
import sys
import time

import jiwer
from skimage.io import imread
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

cases = [(a, b, imread(c), imread(d)) for a, b, c, d in json.load(open(sys.argv[1], encoding="utf-8"))]
lines = [cases[i % len(cases)] for i in range(int(sys.argv[2]))]
began = time.perf_counter()
for measure in jiwer.cer, jiwer.wer:
    measure([line[0] for line in lines], [line[1] for line in lines])
for _, _, clean, damaged in lines:
    peak_signal_noise_ratio(clean, damaged)
    structural_similarity(clean, damaged, channel_axis=2)
print(time.perf_counter() - began)
