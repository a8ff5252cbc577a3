"""Decides from HTTPS_PROXY, HTTP_PROXY and NO_PROXY which proxy a request goes through.

HTTP libraries each read those variables in their own way, so Sayso chooses the proxy for them. A
request to this machine never goes through a proxy.
"""

import os
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def proxy_for(url: str, default: str | None = None) -> str | None:
    """Returns the proxy for a URL, or `default` if none is set for its scheme.

    Returns None for this machine, and for a host that NO_PROXY lists.
    """
    parts = urlsplit(url)
    host_and_port = parts.netloc.rpartition("@")[2]  # without any "user:password@"
    if parts.hostname in _THIS_MACHINE or proxy_bypass(host_and_port):
        return None
    scheme = "https" if parts.scheme in ("https", "wss") else "http"
    proxy = getproxies().get(scheme) or default
    if proxy and "://" not in proxy:
        return f"http://{proxy}"
    return proxy


def exempt_this_machine() -> None:
    """Adds this machine's addresses to NO_PROXY, if a proxy is set.

    This is for the HTTP clients that graphs make, such as Stripe's, which read the environment
    themselves and never call `proxy_for`.
    """
    proxies = getproxies()
    exempt = proxies.get("no", "")
    has_proxy = any(scheme in proxies for scheme in ("http", "https", "all"))
    if exempt == "*" or not has_proxy:
        return
    hosts = [host for host in exempt.split(",") if host]
    hosts += [host for host in _THIS_MACHINE if host not in hosts]
    for name in ("NO_PROXY", "no_proxy"):
        os.environ[name] = ",".join(hosts)
