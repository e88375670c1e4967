"""Bob's XMPP client."""

from collections.abc import Awaitable, Callable
from typing import Self

from slixmpp import JID, ClientXMPP, Message

from testbeds.prosody import ALICE, BOB, PASSWORD
from testbeds.servers import HOST, PATIENCE

Listener = Callable[[str], Awaitable[None]]


class Bot:
    """Passes the body of each chat message to its listener."""

    def __init__(self, client: ClientXMPP, listener: Listener) -> None:
        self._client = client
        self._listener = listener
        client.add_event_handler("message", self._on_message)

    @classmethod
    async def log_in(cls, port: int, listener: Listener) -> Self:
        client = ClientXMPP(BOB, PASSWORD, {"feature_mechanisms": {"unencrypted_scram": True}})
        client.enable_direct_tls = client.enable_starttls = False
        client.enable_plaintext = True
        bot = cls(client, listener)
        client.connect(HOST, port)
        await client.wait_until("session_start", PATIENCE)
        client.send_presence()
        await bot._round_trip()
        return bot

    async def say(self, text: str) -> None:
        self._client.send_message(JID(ALICE), text, mtype="chat")
        await self._round_trip()

    async def log_out(self) -> None:
        await self._client.disconnect()

    async def _round_trip(self) -> None:
        """The server takes stanzas in order, so its answer shows that it has all the earlier ones."""
        await self._client.get_roster()

    async def _on_message(self, message: Message) -> None:
        if message["type"] == "chat" and message["body"]:
            await self._listener(message["body"])
