"""geattr beside its peers. `python -m benchmarks` prints every ratio from one run."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))  # For the .om builder.
