"""Records what a release of dptext stores, for test_released.py.

Run it with that release's Python: python tests/released/record.py tests/released/NAME
The folder holds `requests.json` and the files that it names.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import dptext

TEXTS = ["朝食が美味しかったです。", "壁が薄くて眠れませんでした。", "駅は近いが、部屋は狭い。", ""]

os.chdir(sys.argv[1])
scores = {}
with tempfile.TemporaryDirectory() as folder:
    for name, arguments in json.loads(Path("requests.json").read_bytes()).items():
        out = Path(folder, name)
        command = ["release", *arguments.split(), "--ledger", "ledger.json", "--out", out]
        subprocess.run([sys.executable, "-m", "dptext", *command], check=True)
        spend = json.loads(Path("ledger.json").read_bytes())["events"][-1]["release"]
        scores[name] = {"release": spend}
        if (out / "classifier.json").exists():
            scores[name] |= dptext.predict(out, TEXTS).to_dict("list")
Path("ledger.json.lock").unlink()
recorded = json.dumps({"texts": TEXTS, "requests": scores}, ensure_ascii=False, indent=1)
Path("recorded.json").write_text(recorded + "\n", "utf-8")
