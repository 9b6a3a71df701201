"""A TCP client for the official AIWolf server."""

import socket
from random import Random

from lastalive._checks import show, valid_seed, whole
from lastalive.werewolf._packets import Session
from lastalive.werewolf._roster import Spec, label, make_agent
from lastalive.werewolf._rules import ROLES

MAX_LINE = 16 * 2**20
CONNECT_SECONDS = 10


def connect(
    host: str,
    port: int,
    agent: Spec = "killer-queen",
    *,
    name: str | None = None,
    role: str | None = None,
    seed: int | None = None,
) -> int:
    """Play on an AIWolf server until it hangs up, and return the number of games finished.

    `agent` is given as for `make_agent`, and remembers for the whole connection. The server may
    refuse the `role` asked for. Without a `seed` the agent's luck is unpredictable. If the agent
    raises or makes an illegal move, a warning is logged and a legal move is sent in its place.
    Raises ConnectionError if the connection is refused, or drops before or during a game.
    """
    port = whole("port", port, 1, 65_535)
    if not isinstance(host, str) or not host:
        raise ValueError(f"host must be a name or an address, not {show(host)}")
    if role is not None and (role := str(role).upper()) not in ROLES:
        raise ValueError(f"role must be one of {', '.join(ROLES)}, not {show(role)}")
    name = label(agent) if name is None else name
    if (
        not (isinstance(name, str) and name.strip() and name.isascii() and name.isprintable())
        or "," in name
    ):
        raise ValueError(f"name must be printable ASCII without commas, not {show(name)}")
    rng = Random(None if seed is None else valid_seed(seed))
    session = Session(make_agent(agent), name, role, rng)
    try:
        link = socket.create_connection((host, port), CONNECT_SECONDS)
    except (OSError, UnicodeError) as error:
        raise ConnectionError(f"cannot connect to {host}:{port}: {error}") from None
    cause = "the server closed it"
    try:
        with link:
            _serve(link, session)
    except (ConnectionResetError, ConnectionAbortedError, BrokenPipeError) as error:
        cause = str(error)
    if session.view or not session.games:
        when = f"during game {session.games + 1}" if session.view else "before the first game"
        raise ConnectionError(f"the connection to {host}:{port} dropped {when}: {cause}")
    return session.games


def _serve(link: socket.socket, session: Session) -> None:
    link.settimeout(None)
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with link.makefile("rb") as lines:
        while (line := lines.readline(MAX_LINE)).endswith(b"\n"):
            if line.strip() and (reply := session.reply(line)) is not None:
                link.sendall(reply.encode() + b"\n")
            elif hasattr(socket, "TCP_QUICKACK"):
                # The server holds its next packet until this one is acknowledged, and its clock is
                # running. A delayed ACK would cost 40 of our 100 ms.
                link.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
    if len(line) == MAX_LINE:
        raise ConnectionError(f"the server sent a line of more than {MAX_LINE >> 20} MB")
