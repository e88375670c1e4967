"""Pages that we did not write, judged by their own truth."""

import re

from testbeds.miniwob import MiniWoB
from testbeds.servers import wait_until


def test_an_inbox_of_divs_and_icons(phone):
    with MiniWoB() as miniwob:
        episode = miniwob.episode("email-inbox-reply", 1)
        phone.open(episode.url)
        sender, text = re.search(r'by (\w+) .* "(.*)"', episode.goal).groups()
        phone.tap(sender, "row")
        phone.tap("Reply")
        phone.type("reply-text", text)
        phone.tap("send reply")
        wait_until(lambda: episode.reward is not None, "the reward")
        assert episode.reward == 1
        phone.driver.stop(episode.url)


def test_logging_in_to_django_and_adding_a_group(phone, admin):
    phone.open(admin.url + "auth/group/add/")
    phone.type("Username", admin.username)
    phone.type("Password", admin.password)
    phone.tap("Log in")
    phone.type("Name", "Éditeurs")
    phone.driver.press("enter")
    phone.find("Select group to change")
    assert admin.rows("select name from auth_group") == [("Éditeurs",)]
    phone.driver.stop(admin.url)
