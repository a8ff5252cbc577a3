"""Reads HTTPS_PROXY, HTTP_PROXY and NO_PROXY in one way, for clients that would each differ."""

import os
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def proxy_for(url: str, default: str | None = None) -> str | None:
    """Returns the proxy for a URL, or `default` if none is set. An exempt host gets None."""
    parts = urlsplit(url)
    host_and_port = parts.netloc.rpartition("@")[2]
    if parts.hostname in _THIS_MACHINE or proxy_bypass(host_and_port):
        return None
    scheme = "https" if parts.scheme in ("https", "wss") else "http"
    proxy = getproxies().get(scheme) or default
    if proxy and "://" not in proxy:
        return f"http://{proxy}"
    return proxy


def exempt_this_machine() -> None:
    """Adds loopback to NO_PROXY, for the clients that graphs make, such as Stripe's."""
    proxies = getproxies()
    exempt = proxies.get("no", "")
    has_proxy = any(scheme in proxies for scheme in ("http", "https", "all"))
    if exempt == "*" or not has_proxy:
        return
    hosts = [host for host in exempt.split(",") if host]
    hosts += [host for host in _THIS_MACHINE if host not in hosts]
    for name in ("NO_PROXY", "no_proxy"):
        os.environ[name] = ",".join(hosts)
