import sys

from sayso_client._cli import main

sys.exit(main())
