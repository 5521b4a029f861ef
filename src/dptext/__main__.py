import sys

from dptext._cli.main import program

sys.exit(program())
