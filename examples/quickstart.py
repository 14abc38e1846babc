"""Find and name the food in some photos, or with none given, in scikit-image's espresso."""

import argparse
import sys

import foodzoo

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("photos", nargs="*", help="photos, or folders of them")
parser.add_argument("--model", default="dishnet", help="locrec_resnet50_food101 needs no download")
args = parser.parse_args()
if not args.photos:
    from skimage.data import coffee

    args.photos = [coffee()]

try:
    results = foodzoo.predict(args.photos, model=args.model)
except foodzoo.FoodzooError as error:
    sys.exit(str(error))

for result in results:
    print(f"{result.source}: {result.top[0]['label'] if result.top else 'no dish'}")
    for label, score, box in zip(result.labels, result.confidence, result.xyxy, strict=True):
        print(f"  {label} {score:.0%} at {box.round().astype(int).tolist()}")
