"""Real processes as guests, well and badly behaved."""

import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from lastalive.werewolf import Guest, Log, arena, tournament

PUPPET = [sys.executable, "-S", str(Path(__file__).with_name("puppet.py")), "{host}", "{port}"]
posix = pytest.mark.skipif(os.name != "posix", reason="process groups")


def soon(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def survivors(folder):
    """The puppets' processes that still run. A zombie has ended, and only waits to be reaped."""
    pids = ",".join(file.name for file in folder.iterdir())
    assert pids
    states = subprocess.run(["ps", "-o", "stat=", "-p", pids], capture_output=True, text=True)
    return [state for state in states.stdout.split() if not state.startswith("Z")]


@posix
@pytest.mark.parametrize(
    ("misdeed", "games", "message"),
    [
        ("stays-away", 0, "in game 0 it did not connect within 2 s"),
        ("cannot-start", 0, '(exit status 1), after printing "ModuleNotFoundError: No module'),
        ("hangs", 2, "in game 2 it hung for 2 s at TALK"),
        ("drips", 2, "in game 2 it hung for 2 s at TALK"),
        ("floods", 2, "in game 2 it sent a line of more than 64 KB at TALK"),
        ("dies", 2, "hung up at TALK (exit status 1), after printing \"KeyError: 'oops'\""),
    ],
)
def test_a_failing_guest_is_named_and_costs_others_nothing(
    misdeed, games, message, tmp_path, caplog
):
    bad = Guest([*PUPPET, misdeed, tmp_path], "bad", timeout=2)
    results = tournament([bad, Guest(PUPPET, "good"), *["random"] * 3], games=20)
    played = results.standings.query("role == 'all'").set_index("agent").games
    assert played.to_dict() == {"bad": games, "good": 20, "random": 60}
    assert results.conduct.failures.tolist() == [1, 0, 0]
    assert results.conduct.replies[0] <= 6 * games and results.conduct.slowest_ms[0] < 2_000
    assert results.conduct.illegal_moves.sum() == results.conduct.bad_talk.sum() == 0
    assert [line for line in caplog.messages if line.startswith("bad: ") and message in line]
    assert soon(lambda: not survivors(tmp_path))


def test_rubbish_is_counted_and_reaches_neither_logs_nor_terminal(caplog):
    logs = []
    results = tournament(
        [Guest([*PUPPET, "rubbish"], "bad"), "talker"],
        games=10,
        always="bad",
        on_log=lambda _, log: logs.append(Log(log).text),
    )
    bad = results.conduct.iloc[0]
    assert bad.illegal_moves >= 10 and bad.illegal_moves + bad.bad_talk == bad.replies
    assert len(logs) == 10 and "rubbish" not in "".join(logs)
    assert r"\x1b[2J,rubbish" in caplog.text and "\x1b" not in "".join(caplog.messages)


@posix
@pytest.mark.parametrize("workers", [1, 2])
def test_a_guest_starts_afresh_for_each_set_and_never_outstays_it(workers, tmp_path):
    table = arena(Guest([*PUPPET, "lingers", tmp_path]), "random", games=101, workers=workers)
    assert table.games.max() == 101 and len(list(tmp_path.iterdir())) == 4
    assert soon(lambda: not survivors(tmp_path))


@posix
@pytest.mark.parametrize(("stop", "workers"), [("SIGINT", 1), ("SIGINT", 2), ("SIGKILL", 1)])
def test_stopping_the_command_stops_its_guests(stop, workers, tmp_path):
    guest = shlex.join([*PUPPET, "stays-away", str(tmp_path)])
    command = [sys.executable, "-m", "lastalive", "werewolf", "arena", "--agent", guest]
    with subprocess.Popen([*command, f"--workers={workers}", "--timeout=100"]) as process:
        started = soon(lambda: len(list(tmp_path.iterdir())) == 2 * workers)
        assert started and len(survivors(tmp_path)) == 2 * workers
        process.send_signal(getattr(signal, stop))
    assert soon(lambda: not survivors(tmp_path))


def test_no_shell_reads_the_command_and_we_listen_on_loopback(tmp_path):
    script = "import sys; open(sys.argv[1], 'w').write(' '.join(sys.argv[2:])); sys.exit(1)"
    start = shlex.join([sys.executable, "-S", "-c", script, str(tmp_path / "words")])
    arena(Guest(start + " {name} {host} $HOME ; * {other} {port}", "me"), games=1)
    *words, port = (tmp_path / "words").read_text().split()
    assert words == ["me", "127.0.0.1", "$HOME", ";", "*", "{other}"] and int(port)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"command": "java Agent -p 10000"}, "needs {port}"),
        ({"command": "java 'Agent {port}"}, "No closing quotation"),
        ({"command": ["java", 3, "{port}"]}, "cannot read the command"),
        ({"command": ["java", "\0", "{port}"]}, "null character"),
        ({"command": "no-such-program {port}"}, "there is no program 'no-such-program'"),
        ({"name": "a,b"}, "comma"),
        ({"name": "a\nb"}, "printable"),
        ({"name": "=1+1"}, "formula"),
        ({"name": ""}, "printable"),
        ({"timeout": 0}, "timeout"),
        ({"timeout": float("nan")}, "timeout"),
        ({"host": ""}, "host"),
    ],
)
def test_a_bad_guest_is_refused_before_any_game(arguments, message):
    with pytest.raises(ValueError, match=message):
        tournament([Guest(**{"command": PUPPET} | arguments)])
