"""A guest with no library: `puppet.py HOST PORT [MISDEED [FOLDER]]`. It is silent and legal.

It commits its misdeed on being asked to talk in the third game. With a folder, it first starts a
child that never ends, and leaves a file there named after each of the two processes.
"""

import json
import os
import random
import socket
import subprocess
import sys
import time
from pathlib import Path

host, port, misdeed, folder = [*sys.argv[1:], "", ""][:4]
if folder:
    child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(300)"])
    for pid in os.getpid(), child.pid:
        Path(folder, str(pid)).touch()
if misdeed == "second-time":  # It plays one set, and can never start again.
    misdeed = "cannot-start" if len(os.listdir(folder)) > 2 else ""
if misdeed == "stays-away":
    time.sleep(300)
if misdeed == "cannot-start":
    import a_missing_library  # noqa: F401

link, rng, games = socket.create_connection((host, int(port))), random.Random(0), 0
for line in link.makefile("rb"):
    packet = json.loads(line)
    request, reply = packet["request"], None
    if packet["gameInfo"]:
        info = packet["gameInfo"]
    games += request == "INITIALIZE"
    if request in ("NAME", "ROLE", "TALK", "WHISPER"):
        reply = {"NAME": b"puppet", "ROLE": b"none"}.get(request, b"Over")
    elif request in ("VOTE", "DIVINE", "GUARD", "ATTACK"):
        alive = [seat for seat, status in info["statusMap"].items() if status == "ALIVE"]
        reply = b'{"agentIdx":%d}' % int(rng.choice([s for s in alive if s not in info["roleMap"]]))
    if reply and misdeed == "rubbish":
        reply = b"\xff\x1b[2J,rubbish\nand more"
    if request == "TALK" and misdeed == "dies-at-once":
        raise KeyError("oops")
    if request == "TALK" and games == 3:
        if misdeed.isdigit():
            reply = b"x" * int(misdeed)
        if misdeed == "hangs":
            time.sleep(300)
        if misdeed == "dies":
            raise KeyError("oops")
        while misdeed == "floods":
            link.sendall(b"x" * 4096)
        while misdeed == "drips":
            link.sendall(b"x")
            time.sleep(0.1)
    if reply:
        link.sendall(reply + b"\r\n")
if misdeed == "lingers":
    time.sleep(300)
