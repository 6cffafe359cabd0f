"""What every request must pass: who is asking, from which site, how much they send, and that they wait."""

import asyncio
import hmac
import ipaddress
import re
from contextvars import ContextVar

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES = 10 * 2**20
SAFETY = {
    b"content-security-policy": b"default-src 'none'; script-src 'self'; style-src 'self'; "
    b"connect-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    b"require-trusted-types-for 'script'",
    b"x-content-type-options": b"nosniff",
    b"cross-origin-resource-policy": b"same-origin",
    b"referrer-policy": b"same-origin",
    b"cache-control": b"no-store",
}
TOO_LARGE = 413, f"A request may have at most {MOST_BYTES:,} bytes. Send fewer posts at a time."
# The page's own way to send the token. A proxy may use or fill in Authorization, but never this.
PAGE_TOKEN = "x-tweetsent-token"
_disconnect = ContextVar[asyncio.Future[Message]]("disconnect")


def stop_if_abandoned() -> None:
    """Ends the request under way if its client has gone."""
    if (disconnect := _disconnect.get(None)) and disconnect.done():
        raise HTTPException(499, "The client has gone.")


def is_loopback(host: str) -> bool:
    """No other name is looked up: whoever owns one can point it here."""
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


class Guard:
    """`public` paths hold no data, and need no token."""

    def __init__(self, app: ASGIApp, token: str | None, public: frozenset[str]) -> None:
        self._app, self._token, self._public = app, token, public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *SAFETY.items()]
            await send(message)

        refusal, body, has_more = self._refusal(Headers(scope=scope), scope["path"]), bytearray(), True
        while has_more and not refusal:
            message = await receive()
            if message["type"] == "http.disconnect":
                return
            body += message.get("body", b"")
            has_more, refusal = message.get("more_body", False), TOO_LARGE if len(body) > MOST_BYTES else None
        if refusal:
            status, reason = refusal
            challenge = {"www-authenticate": "Bearer"} if status == 401 else None
            await JSONResponse({"error": reason}, status, challenge)(scope, receive, send_safely)
            return

        async def whole_body() -> Message:
            return {"type": "http.request", "body": bytes(body)}

        # Every body is JSON, whatever `curl -d` calls it. Other sites' forms are stopped by their Origin.
        headers = [(b"content-type", b"application/json"), *scope["headers"]]
        _disconnect.set(disconnect := asyncio.ensure_future(receive()))
        try:
            await self._app({**scope, "headers": headers}, whole_body, send_safely)
        finally:
            disconnect.cancel()

    def _refusal(self, headers: Headers, path: str) -> tuple[int, str] | None:
        host, is_public = headers.get("host", ""), path in self._public
        if not self._token and not is_loopback(re.sub(r":\d+$", "", host)):
            return 403, "Without a token, this server answers only as localhost or a loopback address."
        if not (is_public or self._is_from_own_page(headers)):
            return 403, "Requests from other sites are refused. Behind a proxy, use HTTPS or a token."
        if self._token and not is_public:
            given = (
                f"Bearer {headers[PAGE_TOKEN]}" if PAGE_TOKEN in headers else headers.get("authorization", "")
            )
            if not hmac.compare_digest(given.encode("latin-1"), f"Bearer {self._token}".encode()):
                return 401, "Send the server's token in the header 'Authorization: Bearer TOKEN'."
        return TOO_LARGE if int(headers.get("content-length", 0)) > MOST_BYTES else None

    def _is_from_own_page(self, headers: Headers) -> bool:
        """Or from no page at all. Behind a proxy that rewrites Host, the page's Origin is not the Host."""
        site, host = headers.get("sec-fetch-site", "none"), headers.get("host", "")
        if site != "none":
            # Browsers send it only to HTTPS and to loopback, where no other site's name can be rebound.
            return site == "same-origin"
        is_own_origin = headers.get("origin") in (None, f"http://{host}", f"https://{host}")
        return is_own_origin or bool(self._token and PAGE_TOKEN in headers)
