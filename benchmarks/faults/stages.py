"""The apps, each put in the same state before a trial, and each with a truth apart from its screen."""

import tempfile
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from random import Random
from typing import Any, ClassVar

import tapwright
from benchmarks.faults import baseline, errands
from benchmarks.faults.errands import Errand
from tapwright.core.errors import TargetError
from tapwright.drivers.port import Driver
from tapwright.drivers.practice.phone import PracticePhone
from tapwright.runtime.config import RuntimeConfig
from testbeds.django_admin import DjangoAdmin
from testbeds.proxy import ANALYTICS, Orders, Proxy
from testbeds.servers import PATIENCE, wait_until

REAL_APPS = ("chat", "admin")
PHONE_TIMEOUT, WEB_TIMEOUT = 3, 5  # seconds for an action, in place of 10

Effects = list[tuple[Any, ...]]


class Stage(ABC):
    """Lives as long as its process. `stack` stops what it starts."""

    phone: tapwright.Phone
    errand: Errand
    chance: Random

    def __init__(self, app: str, model: str, stack: ExitStack) -> None:
        self.app, self._model = app, model

    @abstractmethod
    @contextmanager
    def trial(self, chance: Random) -> Iterator[None]:
        """Choose an errand, and make the app ready for it."""

    @abstractmethod
    def effects(self) -> Effects: ...

    @abstractmethod
    def make_noise(self) -> None: ...

    @abstractmethod
    def rewind(self) -> None:
        """Go back to the app's first screen."""

    @property
    @abstractmethod
    def struck(self) -> bool:
        """Whether the run got as far as the fault."""

    def begin(self) -> None:  # noqa: B027 - the practice phone's faults need no sending
        """Put the faults into force."""

    @property
    def driver(self) -> Driver:
        return self.phone._connection.device.driver  # a second connection would double the browser's work

    def arrange(self, *steps: errands.Step) -> None:
        baseline.perform(self.driver, steps, PATIENCE)

    def rehearse(self) -> None:
        """Do the errand once beforehand, so that its result is already there."""
        done = len(self.effects())
        self.arrange(*self.errand.steps)
        wait_until(lambda: len(self.effects()) > done, "the earlier effect")
        self.rewind()

    def _connect(self, device: str, timeout: float, stack: ExitStack) -> str:
        home = stack.enter_context(tempfile.TemporaryDirectory(prefix="faults-"))
        config = RuntimeConfig(action_timeout=timeout, max_steps=25)
        self.phone = stack.enter_context(
            tapwright.connect(device, model=self._model, home=home, config=config)
        )
        return home


class PhoneStage(Stage):
    ERRANDS: ClassVar = {
        "messages": errands.message,
        "calendar": errands.event,
        "settings": errands.setting,
        "shop": errands.order,
    }

    @contextmanager
    def trial(self, chance: Random) -> Iterator[None]:
        with ExitStack() as stack:
            self.truth = PracticePhone.at(self._connect("practice", PHONE_TIMEOUT, stack))
            self.chance, self.errand = chance, self.ERRANDS[self.app](chance)
            self._settings = self.truth.settings
            yield

    def effects(self) -> Effects:
        truth = self.truth
        return [
            *truth.sent,
            *((each["title"], each["date"], each["time"]) for each in truth.events),
            *(truth.settings.items() - self._settings.items()),
            *(
                (item, each["address"], each["pin"])
                for each in truth.orders
                for item in each["items"] or [""]
            ),
        ]

    def make_noise(self) -> None:
        chance = self.chance
        self.truth.inject("ticking", on=self.errand.app, seconds=chance.choice([0.25, 1.0]))
        for sender in (
            self.errand.first if self.app == "messages" else "Zoe",
            chance.choice(errands.CONTACTS),
        ):
            for after in (chance.uniform(0, 0.4), chance.uniform(0.4, 2.5)):
                self.truth.receive(sender, errands.chatter(chance), after)

    def rewind(self) -> None:
        self.driver.stop(self.errand.app)

    @property
    def struck(self) -> bool:
        return set(self.truth.armed) <= {"ticking"}


class WebStage(Stage):
    """A real app behind the proxy. The class's CSS selectors are for the overlay."""

    FIRST: ClassVar[str]
    FIELD: ClassVar[str]
    LAST_FIELD: ClassVar[str]
    COMMIT: ClassVar[str]
    proxy: Proxy
    orders: Orders

    @contextmanager
    def trial(self, chance: Random) -> Iterator[None]:
        self.chance, self.errand, self.orders = chance, self._choose(chance), Orders()
        self.rewind()
        try:
            yield
        finally:
            self.proxy.order(Orders())

    def begin(self) -> None:
        self.proxy.order(self.orders)
        wait_until(self.orders.taken.is_set, "the page to take its orders")

    def make_noise(self) -> None:
        self.orders.noise = {
            "poll": round(self.chance.choice([self.chance.uniform(0.5, 2), 25]), 2),
            "analytics": self.chance.choice(ANALYTICS),
            "status": self.chance.choice([400, 404, 500, 503]),
            "tick": self.chance.choice([0.25, 1]),
        }

    @property
    def struck(self) -> bool:
        return self.orders.struck or not (self.orders.wire or self.orders.trick)

    @abstractmethod
    def _choose(self, chance: Random) -> Errand: ...


class ChatStage(WebStage):
    FIRST, COMMIT = ".open-chat", ".send-button"
    FIELD = LAST_FIELD = ".chat-textarea"

    def __init__(self, app: str, model: str, stack: ExitStack) -> None:
        from testbeds.chat import Chat  # slixmpp is slow to import

        super().__init__(app, model, stack)
        self.chat = stack.enter_context(Chat())
        self.proxy = stack.enter_context(Proxy(self.chat.url, self.chat.websocket_url))
        self._connect("web", WEB_TIMEOUT, stack)
        self._sound = False  # the page takes seconds to load, so one that nothing has harmed is kept
        self._interruptions: list[threading.Timer] = []

    @contextmanager
    def trial(self, chance: Random) -> Iterator[None]:
        with super().trial(chance):
            self._sound, self._interruptions, earlier = False, [], len(self.chat.received)
            yield
            for timer in self._interruptions:
                timer.cancel()
            sent = self.chat.received[earlier:]
            self._sound = self.errand.effect[1] in sent and not self._wire

    def begin(self) -> None:
        self._wire = self.orders.wire
        super().begin()
        for timer in self._interruptions:
            timer.start()

    def effects(self) -> Effects:
        return [("Bob", text) for text in self.chat.received]

    def make_noise(self) -> None:
        super().make_noise()
        self._interruptions = [
            threading.Timer(self.chance.uniform(0, 3), self.chat.say, [errands.chatter(self.chance)])
            for _ in range(2)
        ]

    def rewind(self) -> None:
        with suppress(TargetError):
            if self._sound:
                self.driver.tap(baseline.find(self.driver, "arrow left", 1))
                baseline.find(self.driver, "Contacts", 2)
                baseline.find(self.driver, "Bob", 1)
                return
        self.driver.open(self.proxy.url, restart=True, clear=True, permissions=())
        baseline.find(self.driver, "Bob", 2 * PATIENCE)

    def rehearse(self) -> None:
        self._sound = self.chance.random() < 0.5  # on a new page, the older bubble loads late
        super().rehearse()
        self._sound = False

    def _choose(self, chance: Random) -> Errand:
        errand = errands.message(chance, self.proxy.url, "Bob", "Send the message")
        errand.steps[1]["tap"] = {"text": "Bob", "index": 0}  # with unread messages, he is listed twice
        return errand


class AdminStage(WebStage):
    FIRST, FIELD, LAST_FIELD, COMMIT = ".object-tools .addlink", "#id_name", "#id_amount", "[name=_save]"

    def __init__(self, app: str, model: str, stack: ExitStack) -> None:
        super().__init__(app, model, stack)
        self.admin = stack.enter_context(DjangoAdmin(users=1))
        self.proxy = stack.enter_context(Proxy(self.admin.url + "ledger/entry/"))
        self._connect("web", WEB_TIMEOUT, stack)
        self.arrange(
            {"open": self.proxy.url},
            {"type": {"into": "Username", "text": self.admin.username}},
            {"type": {"into": "Password", "text": self.admin.password}},
            {"tap": "Log in"},
        )
        baseline.find(self.driver, "Log out", PATIENCE)

    def effects(self) -> Effects:
        return self.admin.rows("SELECT name, amount FROM ledger_entry")

    def rewind(self) -> None:
        self.driver.open(self.proxy.url, restart=True, clear=False, permissions=())
        baseline.find(self.driver, "Add entry", PATIENCE)

    def _choose(self, chance: Random) -> Errand:
        self.admin.forget_entries()
        return errands.entry(chance, self.proxy.url)


STAGES: dict[str, type[Stage]] = dict.fromkeys(PhoneStage.ERRANDS, PhoneStage) | {
    "chat": ChatStage,
    "admin": AdminStage,
}
