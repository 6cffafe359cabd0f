"""No command looks up a name or opens a connection. The hook ends the process before one is made."""

import json
import socket
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

CAUGHT = 77
HOOK = f"""
import os, sys

def stop(event, details):
    is_lookup = event.startswith(("socket.getaddr", "socket.gethostby")) and details[0] != "127.0.0.1"
    if is_lookup or event in ("socket.connect", "socket.sendto", "urllib.Request"):
        print(event, details, file=sys.stderr, flush=True)
        os._exit({CAUGHT})

sys.addaudithook(stop)
"""
WATCHED = [sys.executable, "-c", f"{HOOK}from tweetsent_core.cli.main import main; main()"]


def test_the_hook_catches_a_connection():
    with socket.create_server(("127.0.0.1", 0)) as own:
        program = f"{HOOK}import socket; socket.create_connection({own.getsockname()})"
        assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == CAUGHT


@pytest.mark.parametrize(
    "command",
    [
        "predict posts.jsonl -m accurate -o out.xlsx",
        "bootstrap posts.jsonl -o out",
        "train posts.jsonl --set classify.name=sklearn -o en.tweetsent",
        "evaluate posts.jsonl",
        "normalize posts.jsonl",
        "monitor posts.jsonl -o out",
        "shares posts.jsonl -o out.csv",
        "pack new pt --data-only --empty",
    ],
)
def test_a_command_stays_on_the_machine(command, english, tmp_path):
    rows = ({"text": row["text"], "label": row["intended"]} for row in english.rows[:90])
    (tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    done = subprocess.run([*WATCHED, *command.split()], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr


def test_the_server_only_answers_and_has_no_page_that_loads_from_elsewhere(tmp_path):
    def status(method, path, body=None):
        connection = HTTPConnection(address.hostname, address.port, timeout=120)
        connection.request(method, path, body, {"content-type": "application/json"})
        with connection.getresponse() as response:
            return response.status

    command = [*WATCHED, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = urlsplit(server.stdout.readline().strip())
            assert address.hostname == "127.0.0.1"
            assert status("POST", "/predict", '{"text": "lovely"}') == 200
            assert status("GET", "/docs") == status("GET", "/redoc") == 404
            assert server.poll() is None
        finally:
            server.kill()
