"""Products, a cart and a checkout."""

from typing import ClassVar

from tapwright.core.scene import Bounds
from tapwright.drivers.practice.apps.base import App, Screen, evenly
from tapwright.drivers.practice.state import Json
from tapwright.drivers.practice.view import WHITE, View
from tapwright.drivers.practice.widgets import (
    ABOVE_FOOTER,
    BODY,
    at,
    button,
    footer,
    form,
    group,
    label,
    note,
    toolbar,
)

_PRODUCTS = [
    ("Coffee beans", 12.5), ("Green tea", 6.0), ("Oat milk", 2.8), ("Dark chocolate", 3.4),
    ("Sourdough loaf", 5.2), ("Olive oil", 14.0), ("Honey", 7.9), ("Almonds", 8.3),
    ("Basmati rice", 4.6), ("Sea salt", 1.9), ("Maple syrup", 9.7), ("Peanut butter", 4.1),
    ("Notebook", 6.5), ("Desk lamp", 34.0), ("Water bottle", 18.0), ("Umbrella", 22.0),
]  # fmt: skip
_FIELDS = {"Address": "Street and town", "Card PIN": "4 digits"}


class Shop(App):
    name, package, colour = "Shop", "dev.tapwright.shop", "#1f9d74"
    fresh: ClassVar[Json] = {"cart": []}

    def main(self) -> Screen:
        products = _PRODUCTS if self.state.products is None else self.state.products

        def row(index: int, box: Bounds) -> View:
            tap = self.call(self.add, *products[index])
            add = button(at(304, box.top + 14, 76, 40), "add", "Add", tap, quiet=True)
            return group(box, "product", *_product(products[index], box), add)

        count = len(self.data["cart"])
        held = note(at(196, 54, 96, 20), "cart_count", f"{count} item{'s' * (count != 1)}", align=1)
        cart = button(at(304, 44, 76, 40), "cart", "Cart", self.call(self.go, "cart"))
        bar = toolbar(self.name, action=group(at(196, 44, 184, 40), "actions", held, cart))
        return [bar, self.rows(BODY, evenly(len(products), 68), row)]

    def cart(self) -> Screen:
        items, bar = self.data["cart"], toolbar("Your cart", self.call(self.back))
        if not items:
            return [bar, note(at(20, 380, 360, 24), "empty", "Your cart is empty", size=16, align=0.5)]

        def row(index: int, box: Bounds) -> View:
            remove = self.call(self.remove, index)
            return group(box, "item", *_product(items[index], box), hold=remove, swipe=remove)

        rows = self.rows(BODY._replace(bottom=ABOVE_FOOTER.bottom - 72), evenly(len(items), 68), row)
        return [bar, rows, self._total(), footer("checkout", "Checkout", self.call(self.go, "checkout"))]

    def checkout(self) -> Screen:
        pay = self.call(self.pay, *(self.page["fields"].get(name, "") for name in _FIELDS))
        fields = form(self.page, _FIELDS, secret="Card PIN")
        return [toolbar("Payment", self.call(self.back)), fields, self._total(), footer("pay", "Pay", pay)]

    def receipt(self, number: int) -> Screen:
        return [
            View("ImageView", at(164, 260, 72, 72), icon="tick", fill=self.colour, ink=WHITE, radius=36),
            label(at(20, 352, 360, 36), "title", "Order placed", size=26, bold=True, align=0.5),
            note(at(20, 394, 360, 24), "order_number", f"Order number {number}", size=17, align=0.5),
            footer("done", "Done", self.call(self.back)),
        ]

    def _total(self) -> View:
        text = f"Total ${sum(price for _, price in self.data['cart']):.2f}"
        return label(at(20, ABOVE_FOOTER.bottom - 64, 360, 28), "total", text, size=19, bold=True, align=1)

    def add(self, name: str, price: float) -> None:
        self.data["cart"].append((name, price))

    def remove(self, index: int) -> None:
        del self.data["cart"][index : index + 1]

    def pay(self, address: str, pin: str) -> None:
        problems = {
            "Address": None if address.strip() else "Enter an address",
            "Card PIN": None if len(pin) >= 4 else "Enter at least 4 characters",
        }
        if self.check(problems) and self.post("orders"):
            number, items = 1001 + len(self.state.orders), [name for name, _ in self.data["cart"]]
            self.state.orders.append({"number": number, "items": items, "address": address, "pin": pin})
            self.data["cart"] = []
            del self.pages[1:]
            self.go("receipt", number)


def _product(product: tuple[str, float], row: Bounds) -> tuple[View, View]:
    name, price = product
    picture = View("ImageView", at(20, row.top + 10, 48, 48), "picture", icon="shop", ink=Shop.colour)
    picture.fill, picture.radius = "#e6f5ef", 12
    title = label(at(84, row.top + 12, 210, 22), "name", name, size=17, bold=True)
    cost = note(at(84, row.top + 36, 210, 20), "price", f"${price:.2f}")
    return picture, group(at(84, row.top + 12, 210, 44), "", title, cost)
