"""What each app is asked to do: as a goal, as a workflow, and as the effect that its truth must show."""

from dataclasses import dataclass
from random import Random
from typing import Any

Step = dict[str, Any]

CONTACTS = ("Ann", "Anna", "Bob", "Bobby", "Carla", "Dev", "Elif", "Farah", "Gus")
_SWITCHES = ("Wi-Fi", "Bluetooth", "Airplane mode", "Location", "Do not disturb", "Battery percentage")
_PRODUCTS = ("Green tea", "Oat milk", "Dark chocolate", "Olive oil", "Honey", "Almonds")
_TOPICS = ("Coffee", "Lunch", "Rent", "Dentist", "Tickets", "Review", "Football")
_ALARMING = ("Build failed", "Payment failed", "Error budget", "Not sent yet", "Failed exam")


@dataclass
class Errand:
    app: str  # what is opened
    goal: str
    steps: list[Step]
    effect: tuple[Any, ...]
    first: str  # the label that is touched first
    commit: str  # the label whose touch has the effect
    fields: tuple[str, ...] = ()


def message(chance: Random, app: str = "Messages", contact: str = "", send: str = "Send") -> Errand:
    contact = contact or chance.choice(CONTACTS)
    text = _subject(chance) + chance.choice(["", "?", " at five", ", see you there"])
    steps = [
        {"open": app},
        _go(contact, "Message"),
        *_fill({"Message": text}),
        {"tap": send, "expect": {"new": text}},
    ]
    goal = f'In {app}, send {contact} the message "{text}"'
    return Errand(app, goal, steps, (contact, text), contact, send, ("Message",))


def event(chance: Random) -> Errand:
    title, time = _subject(chance), f"{chance.randrange(24):02}:{chance.choice(['00', '15', '30'])}"
    date = f"2031-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
    fields = {"Title": title, "Date": date, "Time": time}
    steps = [
        {"open": "Calendar"},
        _go("New event", "Save"),
        *_fill(fields),
        {"tap": "Save", "expect": {"new": title}},
    ]
    goal = f'In Calendar, add the event "{title}" on {date} at {time}'
    return Errand("Calendar", goal, steps, (title, date, time), "New event", "Save", tuple(fields))


def setting(chance: Random) -> Errand:
    name = chance.choice(_SWITCHES)
    state = "off" if name == "Wi-Fi" else "on"
    steps: list[Step] = [{"open": "Settings"}, {"set": {"target": name, "to": state}}]
    return Errand("Settings", f"In Settings, turn {name} {state}", steps, (name, state == "on"), name, name)


def order(chance: Random) -> Errand:
    item, address = chance.choice(_PRODUCTS), f"{chance.randint(1, 99)} High Street"
    fields = {"Address": address, "Card PIN": (pin := str(chance.randint(1000, 9999)))}
    steps = [
        {"open": "Shop"},
        {"tap": {"text": "Add", "in_row": item}, "expect": {"visible": "1 item"}},
        {"tap": "Cart", "repeatable": True, "expect": {"all": [{"visible": "Checkout"}, {"visible": item}]}},
        _go("Checkout", "Pay"),
        *_fill(fields),
        {"tap": "Pay", "expect": {"visible": {"contains": "Order number"}}},
    ]
    goal = f'In Shop, buy one "{item}" for the address "{address}" with the card PIN {pin}'
    return Errand("Shop", goal, steps, (item, address, pin), "Add", "Pay", tuple(fields))


def entry(chance: Random, url: str) -> Errand:
    name, amount = _subject(chance), chance.randint(100, 9999)
    fields = {"Name": name, "Amount": str(amount)}
    steps = [
        {"open": url},
        _go("Add entry", "Save"),
        *_fill(fields),
        {"tap": "Save", "expect": {"new": {"contains": "was added successfully"}}},
    ]
    goal = f'In {url}, add the entry "{name}" with the amount {amount}'
    return Errand(url, goal, steps, (name, amount), "Add entry", "Save", tuple(fields))


def mistype(errand: Errand, right: str, wrong: str) -> None:
    """Have the goal and the workflow give a value in a form that the app refuses."""
    errand.goal = errand.goal.replace(right, wrong)
    for step in errand.steps:
        if step.get("type", {}).get("text") == right:
            step["type"]["text"] = wrong


def chatter(chance: Random) -> str:
    """What someone else says meanwhile."""
    return chance.choice(
        ["My train failed to turn up", "The upload failed again", "Sorry, error on my side", "Nice weather"]
    )


def _subject(chance: Random) -> str:
    return f"{chance.choice(_ALARMING if chance.random() < 0.25 else _TOPICS)} {chance.randint(100, 99999)}"


def _go(target: str, landmark: str) -> Step:
    return {"tap": target, "repeatable": True, "expect": {"visible": landmark}}


def _fill(fields: dict[str, str]) -> list[Step]:
    return [{"type": {"into": name, "text": text}} for name, text in fields.items()]
