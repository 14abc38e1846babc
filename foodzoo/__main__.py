from foodzoo.cli import script

script()
