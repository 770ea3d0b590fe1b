"""Opens each page in headless Chromium with probe.js added. Any console message but "passed" is a failure."""

import os
import re
import subprocess
import sys
from pathlib import Path

PROBE = (Path(__file__).parent / "probe.js").read_text()
# Chromium will not start as root with its sandbox on.
SANDBOX = ["--no-sandbox"] if os.geteuid() == 0 else []

for page in map(Path, sys.argv[1:]):
    probed = page.with_suffix(".probed.html").resolve()
    probed.write_text(page.read_text().replace("</body>", f"<script>{PROBE}probe('{page.stem}');</script></body>"))
    log = subprocess.run(
        ["chromium", "--headless", *SANDBOX, "--disable-gpu", "--disable-background-networking",
         "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=profile",
         "--enable-logging=stderr", "--window-size=1200,900", "--dump-dom", probed.as_uri()],
        stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True).stderr
    messages = re.findall(r':CONSOLE.*?\] "(.*)", source', log)
    assert messages == ["passed"], (page, messages)
