import os
import subprocess
import sys

import pytest

WATCH = """
import os, sys

def watch(event, details):
    if event == "import" and details[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)

sys.addaudithook(watch)
"""


@pytest.mark.parametrize(
    "program",
    [
        "import tweetsent_core; tweetsent_core.predict(['Das Essen war lecker'], 'xx', 'accurate')",
        "import tweetsent_plugins; import onnxruntime",
    ],
)
def test_onnxruntime_is_never_loaded_with_its_reports_on(program):
    plain = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    done = subprocess.run([sys.executable, "-c", WATCH + program], env=plain, capture_output=True, text=True)
    assert done.stdout == "1\n", done.stderr
