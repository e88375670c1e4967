"""The two things that users spell: which browser, and which site."""

import ipaddress
import re
from urllib.parse import SplitResult, urlsplit

from tapwright.core.errors import InputError, Unsupported

_PROFILE = re.compile(r"[a-z0-9][a-z0-9_.-]{0,63}")
_HOST = re.compile(r"[\w.-]+|[0-9a-f:.]+")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)  # "localhost:80" has none
_USUAL_PORTS = {"http": 80, "https": 443, "ws": 80, "wss": 443}


def canonical(address: str) -> str:
    """A profile's name, empty for the default one, or the URL of a running browser."""
    name = address.lower()  # some file systems ignore case
    if name in ("", "default"):
        return ""
    if _PROFILE.fullmatch(name):
        return name
    parts = _split(name)
    if parts and parts.scheme == "http" and parts.port and name.rstrip("/") == f"http://{host_of(name)}":
        return f"http://{host_of(name).replace('localhost:', '127.0.0.1:', parts.hostname == 'localhost')}"
    raise InputError(
        f'"{address}" is neither a profile nor a browser to attach to',
        "Write web:NAME, with letters, digits, dots and dashes, or web:http://HOST:PORT.",
    )


def site_url(app: str) -> str:
    """The URL that `open` goes to. A bare host is https, unless it is on a local network."""
    app = app.strip()
    parts = _split(app if _SCHEME.match(app) else f"//{app}")
    if parts is None or parts.scheme not in ("", "http", "https") or not (parts.scheme or _is_host(parts)):
        raise Unsupported(
            f'a browser cannot open "{app}"', "Give an http or https URL, such as https://example.com."
        )
    scheme = parts.scheme or ("http" if _is_local(parts.hostname or "") else "https")
    return parts._replace(scheme=scheme, path=parts.path or "/").geturl()


def names_only_a_site(app: str) -> bool:
    return not set(app) & set("/?#")


def host_of(url: str) -> str:
    """`Scene.app` for a URL: its host, with the port if that is not the usual one."""
    parts = _split(url.removeprefix("blob:"))
    if parts is None or parts.scheme not in _USUAL_PORTS:
        return ""
    name = parts.hostname or ""
    host = f"[{name}]" if ":" in name else name.encode("idna").decode()
    return host if parts.port in (None, _USUAL_PORTS[parts.scheme]) else f"{host}:{parts.port}"


def origin_of(url: str) -> str:
    return f"{url.partition(':')[0]}://{host_of(url)}"


def _split(url: str) -> SplitResult | None:
    """None unless it has a well-formed host and port."""
    try:
        parts = urlsplit(url)
        name, _ = parts.hostname or "", parts.port
        name.encode("idna")
    except ValueError:
        return None
    return parts if _HOST.fullmatch(name) else None


def _is_host(parts: SplitResult) -> bool:
    """As against an app's name, such as "Messages"."""
    name = parts.hostname or ""
    return bool(parts.port) or name == "localhost" or "." in name or ":" in name


def _is_local(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_private
    except ValueError:
        return "." not in name or name.endswith((".localhost", ".local", ".test"))
