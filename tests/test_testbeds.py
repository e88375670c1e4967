"""Each testbed's truth follows what a bare browser does in its app."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from testbeds.django_admin import DjangoAdmin
from testbeds.miniwob import MiniWoB
from testbeds.servers import wait_until


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def phone(browser):
    """Each call gives a page with no cookies or storage."""
    yield lambda: browser.new_page(viewport={"width": 412, "height": 915}, has_touch=True, is_mobile=True)
    for context in browser.contexts:
        context.close()


def open_chat_with_bob(page, chat):
    page.goto(chat.url)
    page.get_by_role("link", name="Bob").tap()
    return page.locator(".chat-msg__text")


def test_bob_hears_and_answers_and_a_fresh_browser_sees_the_history(phone, chat):
    page = phone()
    requests = []
    page.on("request", lambda request: requests.append(request))
    bubbles = open_chat_with_bob(page, chat)

    page.get_by_placeholder("Message").fill("Café <at> 5?")
    page.keyboard.press("Enter")
    bubbles.nth(1).wait_for()
    chat.reply = lambda text: ["One", "Two"]
    page.get_by_placeholder("Message").fill("Count")
    page.keyboard.press("Enter")
    bubbles.nth(4).wait_for()
    chat.say("Still there?")
    bubbles.nth(5).wait_for()

    assert chat.received == ["Café <at> 5?", "Count"]
    sent = [request for request in requests if request.failure != "csp"]  # those never left the browser
    assert {urlsplit(request.url).hostname for request in sent} == {"127.0.0.1"}
    page.close()
    history = open_chat_with_bob(phone(), chat)
    history.nth(5).wait_for()
    expect(history).to_have_text(["Café <at> 5?", "Re: Café <at> 5?", "Count", "One", "Two", "Still there?"])


def test_the_admin_lists_its_entries_and_saves_to_its_database(phone):
    entries = [(f"Item {number // 2}", number // 2) for number in range(1000)]  # each one twice
    with DjangoAdmin(users=51, entries=entries) as admin:
        page = phone()
        page.goto(admin.url + "ledger/entry/")
        page.get_by_label("Username").fill(admin.username)
        page.get_by_label("Password").fill(admin.password)
        page.get_by_role("button", name="Log in").tap()
        page.wait_for_url(admin.url + "ledger/entry/")
        assert page.locator(".field-name").all_text_contents() == [name for name, _ in entries]
        expect(page.locator("#header")).to_have_css("display", "flex")  # its style sheets arrived

        page.goto(admin.url + "ledger/entry/add/")
        page.get_by_label("Name").fill("Tea")
        page.get_by_label("Amount").fill("7")
        page.get_by_role("button", name="Save", exact=True).tap()
        page.locator(".messagelist .success").wait_for()

        assert admin.rows("SELECT id, amount FROM ledger_entry WHERE name = ?", "Tea") == [(1001, 7)]
        assert admin.rows("SELECT count(*) FROM auth_user") == [(51,)]


def test_miniwob_scores_each_seeded_episode(phone):
    def play(episode, spoil=""):
        page = phone()
        page.goto(episode.url)
        page.locator("#tt").fill(re.search('"(.*)"', episode.goal)[1] + spoil)
        assert episode.reward is None
        page.get_by_role("button", name="Submit").tap()
        wait_until(lambda: episode.reward is not None, "the reward")
        return episode.reward

    with MiniWoB() as wob:
        first, same, other = (wob.episode("enter-text", seed) for seed in (1, 1, 2))
        assert [play(first), play(same, spoil="x"), play(other)] == [1, -1, 1]
        assert first.goal == same.goal != other.goal
