"""A TCP client for the official AIWolf server."""

import logging
import socket
from collections.abc import Iterator
from random import Random

from lastalive._checks import show, valid_seed, whole
from lastalive.werewolf._packets import Session, not_a_packet
from lastalive.werewolf._roster import Spec, label, make_agent
from lastalive.werewolf._rules import ROLES

MAX_LINE = 16 * 2**20
CONNECT_SECONDS = 10
# Seconds of silence. A server asks for our name at once, but may then wait long for other players.
FIRST_WARNING, GIVE_UP, LATER_WARNING = 5, 30, 30
logger = logging.getLogger("lastalive")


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
    Raises ConnectionError if the connection is refused or drops before or during a game, if the
    other end is silent for its first 30 seconds or is no AIWolf 0.6 server, or if it deals a cast
    that `Rules` refuses. It starts no thread; to keep NumPy from starting any, set
    OPENBLAS_NUM_THREADS=1 before the import, as the command does.
    """
    port = whole("port", port, 1, 65_535)
    if not isinstance(host, str) or not host:
        raise ValueError(f"host must be a name or an address, not {show(host)}")
    if role is not None and (role := str(role).upper()) not in (*ROLES, "NONE"):
        raise ValueError(f"role must be one of {', '.join(ROLES)}, not {show(role)}")
    name = label(agent) if name is None else name
    if (
        not (isinstance(name, str) and name.strip() and name.isascii() and name.isprintable())
        or "," in name
    ):
        raise ValueError(f"name must be printable ASCII without commas, not {show(name)}")
    rng = Random(None if seed is None else valid_seed(seed))
    session = Session(make_agent(agent), name, None if role == "NONE" else role, rng)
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
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for line in _lines(link):
        if line.strip() and (reply := session.reply(line)) is not None:
            link.sendall(reply.encode() + b"\n")
        elif hasattr(socket, "TCP_QUICKACK"):
            # The server holds its next packet until this one is acknowledged, and its clock is
            # running. A delayed ACK would cost 40 of our 100 ms.
            link.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)


def _lines(link: socket.socket) -> Iterator[bytes]:
    """The server's lines, until it hangs up."""
    try:
        data = _receive(link, FIRST_WARNING, GIVE_UP - FIRST_WARNING)
    except TimeoutError:
        raise ConnectionError(
            f"the other end was silent for {GIVE_UP} seconds: its table is full, or it is not an "
            "AIWolf 0.6 server (the natural-language contest's server is not one)"
        ) from None
    if data.strip() and not data.lstrip().startswith(b"{"):
        raise not_a_packet(data)
    unfinished = b""
    while data:
        *lines, unfinished = (unfinished + data).split(b"\n")
        yield from lines
        if len(unfinished) > MAX_LINE:
            raise ConnectionError(f"the server sent a line of more than {MAX_LINE >> 20} MB")
        data = _receive(link, LATER_WARNING, None)


def _receive(link: socket.socket, patience: float, further: float | None) -> bytes:
    """The next bytes. After `patience` seconds, warn and wait `further` (None is for ever)."""
    link.settimeout(patience)
    try:
        return link.recv(2**16)
    except TimeoutError:
        logger.warning("the other end has been silent for %s seconds; still waiting", patience)
        link.settimeout(further)
        return link.recv(2**16)
