"""Writes files as other programs do, and checks ours.

usage: files.py save OUT OPTIONS IMAGE...   Pillow saves the images as one file
       files.py validate XSD_FOLDER XML...  prints whether each validates against a schema of its namespace
       files.py open IMAGE                  prints what Pillow finds in it
       files.py strips TIFF PAGE            prints where the strips of that page start, counting pages from 0
"""

import glob
import json
import sys

from lxml import etree
from PIL import Image, TiffImagePlugin

job, first, *rest = sys.argv[1:]


class LocalXlink(etree.Resolver):
    def resolve(self, url, public_id, context):
        return self.resolve_filename(f"{first}/xlink.xsd", context) if "xlink" in url else None


if job == "save":
    options = json.loads(rest[0])
    images = [Image.open(path).convert(options.get("mode") or Image.open(path).mode) for path in rest[1:]]
    several = {"save_all": True, "append_images": images[1:]} if len(images) > 1 else {}
    images[0].save(first, **several, **options)
elif job == "open":
    image = Image.open(first)
    image.load()
    print(json.dumps({"xmp": image.info.get("xmp", b"").decode(), "profile": len(image.info.get("icc_profile") or "")}))
elif job == "strips":
    image = Image.open(first)
    image.seek(int(rest[0]))
    print(json.dumps(image.tag_v2[TiffImagePlugin.STRIPOFFSETS]))
else:
    parser = etree.XMLParser()
    parser.resolvers.add(LocalXlink())
    paths = [path for path in sorted(glob.glob(f"{first}/*.xsd")) if "xlink" not in path]
    schemas = {path.split("/")[-1]: etree.XMLSchema(etree.parse(path, parser)) for path in paths}
    print(json.dumps([[name for name, schema in schemas.items() if schema.validate(etree.parse(xml))] for xml in rest]))
