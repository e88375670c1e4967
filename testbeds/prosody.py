"""A throwaway XMPP server on which Alice and Bob are each other's contacts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from testbeds.servers import HOST, free_ports, server_process
from testbeds.supplies import program

ALICE, BOB = "alice@localhost", "bob@localhost"
PASSWORD = "testbed"

_CONFIG = """
data_path = [[{folder}]]
certificates = [[{folder}]]
run_as_root = true
log = {{ warn = "*console" }}
modules_enabled = {{ "roster", "saslauth", "disco", "ping", "websocket", "mam", "carbons", "pep" }}
modules_disabled = {{ "s2s" }}
network_settings = {{ nagle = false }}

interfaces = {{ "{host}" }}
c2s_ports = {{ {client_port} }}
http_interfaces = {{ "{host}" }}
http_ports = {{ {http_port} }}
https_ports = {{ }}
http_default_host = "localhost"

authentication = "internal_plain"
c2s_require_encryption = false
allow_unencrypted_plain_auth = true
consider_websocket_secure = true

VirtualHost "localhost"
"""


@dataclass(frozen=True)
class Addresses:
    client_port: int
    websocket_url: str


@contextmanager
def prosody(folder: Path) -> Iterator[Addresses]:
    executable = program("prosody", "Install it: apt install prosody")
    client_port, http_port = ports = free_ports(2)
    config = folder / "prosody.cfg.lua"
    config.write_text(_CONFIG.format(folder=folder, host=HOST, client_port=client_port, http_port=http_port))
    for user, contact, name in [("alice", BOB, "Bob"), ("bob", ALICE, "Alice")]:
        _store(folder, "accounts", user, f'password = "{PASSWORD}"')
        entry = f'name = "{name}", subscription = "both", groups = {{}}'
        _store(folder, "roster", user, f'["{contact}"] = {{ {entry} }}')
    command = [executable, "--config", str(config), "-F"]
    with server_process(command, ports=ports, cwd=folder, log=folder / "prosody.log"):
        yield Addresses(client_port, f"ws://{HOST}:{http_port}/xmpp-websocket")


def _store(folder: Path, store: str, user: str, fields: str) -> None:
    """Write a record of prosody's file storage: prosodyctl has no command for rosters."""
    record = folder / "localhost" / store / f"{user}.dat"
    record.parent.mkdir(parents=True, exist_ok=True)
    record.write_text(f"return {{ {fields} }}")
