"""HTTPS that trusts the system's certificate store, where a company keeps its own authority.

Each connection is given its context, so a Python caller's `ssl` module stays as it was.
"""

import ssl
from typing import Any

import requests
import truststore
from requests.adapters import HTTPAdapter
from urllib3 import Retry

UNTRUSTED = (
    "its certificate is not trusted. If your network has its own certificate authority, add "
    "that to the system's store; otherwise check the address and the computer's clock."
)


def system_context() -> ssl.SSLContext:
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class _SystemTrust(HTTPAdapter):
    def __init__(self, retries: Retry | int) -> None:
        self._context = system_context()
        super().__init__(max_retries=retries)

    def build_connection_pool_key_attributes(self, *given: Any, **named: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*given, **named)
        return host, {**pool, "ssl_context": self._context}


def system_session(retries: Retry | int = 0) -> requests.Session:
    session = requests.Session()
    session.mount("https://", _SystemTrust(retries))
    session.mount("http://", HTTPAdapter(max_retries=retries))
    return session


def is_untrusted(error: BaseException | None) -> bool:
    """Whether a certificate was refused. HTTP libraries wrap that error several times."""
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None
