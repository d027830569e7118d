"""Augraphy's nearest effects on strips: three of five a strip, about as many kinds as one of ours gets.

usage: augraphy_damage.py STRIPS. Prints the seconds for one strip, without reading it or compiling.
"""

import glob
import random
import sys
import time

import cv2
from augraphy import BleedThrough, InkBleed, InkMottling, Letterpress, Stains

strips = [cv2.imread(path) for path in sorted(glob.glob(f"{sys.argv[1]}/*.png"))]
effects = [BleedThrough(), InkBleed(), InkMottling(), Letterpress(), Stains()]
random.seed(0)
for effect in effects:
    for strip in strips[:20]:
        effect(strip.copy(), force=True)
began = time.perf_counter()
for strip in strips:
    for effect in random.sample(effects, 3):
        strip = effect(strip, force=True)
print((time.perf_counter() - began) / len(strips))
