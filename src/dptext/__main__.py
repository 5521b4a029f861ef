import sys

from dptext._cli.main import main

sys.exit(main())
