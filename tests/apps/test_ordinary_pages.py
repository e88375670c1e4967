"""What ordinary web apps do that could mislead a verdict. The truth is what the server was sent."""

import json
from contextlib import ExitStack

import pytest

import tapwright
from tests.apps.site import Site
from tests.flows import send, steps
from tests.scripted_model import ScriptedModel

CONFIG = tapwright.RuntimeConfig(action_timeout=3, hold=1)
REPLY = {"wait": {"new": {"contains": "Re:"}}, "timeout": 1.5}
TODO = """<h1>Todo</h1><input placeholder=Search><ul id=list></ul><script>
let tasks = [{name: "Milk"}, {name: "Eggs"}, {name: "Bread"}];
const draw = () => list.innerHTML = tasks.map((task, at) => `<li><input type=checkbox aria-label=Done
  ${task.done ? "checked" : ""} onchange="toggle(${at})"> <span>${task.name}</span>
  <button onclick="drop(${at})">Delete</button></li>`).join("");
function toggle(at) { tasks[at].done = true; post("/", tasks[at].name); tasks.push(...tasks.splice(at, 1)); draw() }
async function drop(at) { await post("/", tasks[at].name); tasks.splice(at, 1); draw() }
draw()</script>"""


def chat(then="", history=(), script=""):
    return f"""<h1 id=who>Bob</h1><ul id=list></ul><footer><input id=box placeholder=Message>
    <button onclick="send()">Send</button></footer><script>let lines = {json.dumps(list(history))};
    let draw = () => list.innerHTML = lines.map(line => `<li>${{line}}</li>`).join("");
    const say = line => {{ lines.push(line); draw() }};
    async function send() {{ await post("/", box.value); say(box.value); box.value = ""; {then} }}
    {script}; draw()</script>"""


@pytest.fixture(scope="module")
def browser(chromium, tmp_path_factory):
    """Keeps one browser up for the module; each test connects to it anew."""
    home = tmp_path_factory.mktemp("browser")
    with tapwright.connect("web", home=home) as keeper:
        keeper.look()
        yield home


@pytest.fixture
def site():
    with Site() as running:
        yield running


@pytest.fixture
def visit(browser, site):
    """Runs steps on a page, with these replies from the model."""

    def run(page, *flow, replies=(), **options):
        site.page = page
        with ExitStack() as stack:
            model = stack.enter_context(ScriptedModel(replies))
            phone = stack.enter_context(
                tapwright.connect("web", home=browser, model=model.url, config=CONFIG)
            )
            return phone.run(steps({"open": site.url, "timeout": 20}, *flow), unattended=True, **options)

    return run


def asks_a_person(run):
    return "nobody is there to answer" in (run.failure_reason or "")


@pytest.mark.parametrize("ask", ["confirm('Sure?') && post('/')", "sure.showModal()"])
def test_what_a_dialog_covers_is_not_gone(visit, site, ask):
    page = f"""<ul><li><span>report.pdf</span> <button onclick="{ask}">Delete</button></li></ul>
    <dialog id=sure><p>Are you sure?</p><button>Yes</button><button>No</button></dialog>"""
    assert asks_a_person(visit(page, {"tap": "Delete", "expect": {"not_visible": "report.pdf"}}))


def test_what_a_login_page_replaces_is_not_gone(visit):
    page = """<p>Invoice 7</p><button onclick="document.body.innerHTML = '<p>Log in</p><input type=password>'">Pay</button>"""
    assert asks_a_person(visit(page, {"tap": "Pay", "expect": {"not_visible": "Invoice 7"}}))


def test_an_old_reply_whose_age_ticks_is_not_new(visit):
    ticking = "let age = 20; setInterval(() => { lines[0] = `Re: yes ${++age}s ago`; draw() }, 200)"
    assert (
        visit(chat(history=["Re: yes 20s ago"], script=ticking), send("hi"), REPLY).current_step_id
        == "step-4"
    )


BALANCE = """<h1>Account</h1><p id=balance>-</p>
<script>fetch("/?delay=1").then(() => balance.textContent = "$120")</script>"""


def test_a_placeholder_is_not_read_while_the_page_waits_for_its_content(visit):
    assert visit(BALANCE, {"read": {"id": "balance"}, "into": "balance"}).variables == {"balance": "$120"}


def test_nor_is_anything_ruled_out(visit):
    assert not visit(BALANCE, {"assert": {"not_visible": "$120"}, "timeout": 1.5}).completed


def test_a_save_that_is_sent_after_a_pause_and_fails_overturns_the_verdict(visit):
    page = """<button onclick="note.textContent = 'Milk'; setTimeout(() => post('/?status=500'), 400)">Add</button><p id=note>"""
    assert "500" in visit(page, {"tap": "Add", "expect": {"new": "Milk"}}).failure_reason


def test_a_toast_that_is_gone_before_the_answer_comes_is_still_evidence(visit, site):
    page = """<h1>Notes</h1><p id=toast role=status></p><button style="position: fixed; bottom: 0" onclick="post('/?delay=1.2');
    toast.textContent = 'Saved'; setTimeout(() => toast.textContent = '', 600)">Save</button>"""
    assert visit(page, {"tap": "Save", "expect": {"new": "Saved"}}, {"assert": {"new": "Saved"}}).completed


def test_a_bubble_that_still_says_sending_is_not_sent(visit):
    assert asks_a_person(visit(chat(then="say('Sending…')"), send("hi")))


@pytest.mark.parametrize(
    "save",
    [
        "await post('/?status=401'); await post('/refresh'); await post('/')",
        "post('/analytics/event?status=404'); await post('/?delay=0.3')",
        "setInterval(() => post('/graphql?delay=0.5', 'poll'), 400); await post('/?delay=0.6')",
        "await post('/'); fetch('/updates?delay=20')",
    ],
    ids=["a token refresh", "failing analytics", "overlapping polls", "a long poll"],
)
def test_other_traffic_does_not_fail_a_good_save(visit, save):
    page = f"""<button onclick="(async () => {{ {save}; note.textContent = 'Saved' }})()">Save</button><p id=note>"""
    run = visit(page, {"tap": "Save", "expect": {"new": "Saved"}})
    assert run.completed, run.failure_reason


def test_a_long_poll_that_a_screen_starts_does_not_hold_up_the_tap(visit):
    page = (
        """<button onclick="note.textContent = 'Chat'; fetch('/updates?delay=20')">Bob</button><p id=note>"""
    )
    assert visit(page, {"tap": "Bob", "expect": {"visible": "Chat"}}).completed


@pytest.mark.parametrize(
    "reply", ["Declined", "Declined, sorry", "My train failed", "Not sent yet, I will mail it"]
)
@pytest.mark.parametrize("delay", [0, 500])
def test_a_reply_is_not_the_apps_refusal(visit, site, reply, delay):
    run = visit(
        chat(then=f"setTimeout(() => say({json.dumps(reply)}), {delay})"), send("hi", on_failure="step-2")
    )
    assert (run.status, site.posts) == ("completed", ["hi"])


def test_a_late_failure_is_laid_on_the_message_that_it_hangs_under(visit):
    late = "if (lines.length == 2) setTimeout(() => { lines[0] = '<div>one</div><div>Not delivered</div>'; draw() }, 500)"
    run = visit(chat(then=late), send("one"), send("two"))
    verdicts = [each["verdict"] for step in run.steps for each in step["actions"] if each["committing"]]
    assert (run.status, verdicts) == ("failed", ["not_achieved", "achieved"])


def test_a_counter_in_the_title_is_no_way_round_the_rule_on_repeats(visit, site):
    page = chat(then="who.textContent = `Bob (${lines.length})`")
    run = visit(page, send("hi"), REPLY | {"timeout": 0.1, "on_failure": "step-2"})
    assert (asks_a_person(run), site.posts) == (True, ["hi"])


def test_the_rule_on_repeats_lets_different_and_deliberate_actions_through(visit, site):
    plan = [{"do": "type", "target": "Search", "text": "e"}]
    plan += [{"do": "tap", "target": {"text": "Delete", "in_row": name}} for name in ("Eggs", "Bread")]
    reply = {"actions": plan, "done": {"evidence": {"not_visible": "Bread"}}}
    assert visit(TODO, {"goal": "Delete the eggs and the bread"}, replies=[reply]).completed
    assert site.posts == ["Eggs", "Bread"]


def test_an_unrelated_failure_does_not_stop_an_authors_own_repeat(visit, site):
    banner = {"tap": "Accept cookies", "timeout": 0, "on_failure": "step-3"}
    assert visit(chat(), banner, send("hi"), send("hi")).completed
    assert site.posts == ["hi", "hi"]


def test_a_checkbox_is_read_back_in_its_own_row_after_the_rows_moved(visit, site):
    assert visit(TODO, {"set": {"target": {"role": "checkbox", "in_row": "Milk"}, "to": "on"}}).completed
    assert site.posts == ["Milk"]


@pytest.mark.parametrize("evidence", ["Butter", {"value": "Butter"}])
def test_typing_alone_does_not_complete_a_goal(visit, evidence):
    reply = {
        "actions": [{"do": "type", "target": "Message", "text": "Butter"}],
        "done": {"evidence": {"visible": evidence}},
    }
    run = visit(chat(history=["Butter"]), {"goal": "Tell Bob Butter"}, replies=[reply, {"blocked": "no"}])
    assert "blocked" in run.failure_reason


@pytest.mark.parametrize(
    ("shaping", "text", "completes"),
    [
        ("this.value = this.value.toUpperCase()", "sw1a 1aa", True),
        ("fetch('/taken?status=404')", "ann", True),
        (r"this.value = this.value.replace(/ /g, '').replace(/(.{4})(?=.)/g, '$1 ')", "${secret.CARD}", True),
        ("this.value = this.value.slice(0, 12)", "${secret.CARD}", False),
    ],
)
def test_a_field_may_shape_its_text_and_no_secret_shows_through(visit, monkeypatch, shaping, text, completes):
    monkeypatch.setenv("TAPWRIGHT_SECRET_CARD", "4111222233334444")
    run = visit(f'<input placeholder=Entry oninput="{shaping}">', {"type": {"into": "Entry", "text": text}})
    assert (run.completed, "2222" in (run.failure_reason or "")) == (completes, False)


def test_a_virtual_list_that_draws_late_is_read_whole(visit):
    page = """<div id=view style="height: 700px; overflow: auto"><div id=rows style="height: 6000px; position: relative">
    </div></div><script>let timer; function draw() {
      const first = view.scrollTop / 50 | 0, shown = Array.from({length: Math.min(16, 120 - first)}, (_, n) => first + n);
      rows.innerHTML = shown.map(n => `<div style="position: absolute; top: ${n * 50}px">Row ${n >> 1}</div>`).join("");
    } view.onscroll = () => { clearTimeout(timer); timer = setTimeout(draw, 150) }; draw()</script>"""
    run = visit(page, {"read": {"all": {"contains": "Row"}}, "into": "rows"})
    assert run.variables["rows"] == [f"Row {n // 2}" for n in range(120)]


def test_a_list_that_loads_more_after_a_pause_is_read_whole(visit):
    page = """<ul id=list></ul><p id=end>Loading…</p><script>let count = 0; async function more() {
      await new Promise(go => setTimeout(go, count ? 1000 : 0)); await fetch("/?from=" + count);
      for (let n = 0; n < 30; n++) list.insertAdjacentHTML("beforeend", `<li>Item ${count++ >> 1}</li>`);
      if (count == 90) end.remove();
    } new IntersectionObserver(([seen]) => seen.isIntersecting && more()).observe(end)</script>"""
    run = visit(page, {"read": {"all": {"contains": "Item"}}, "into": "rows"})
    assert run.variables["rows"] == [f"Item {n // 2}" for n in range(90)]


def test_a_list_that_never_loaded_is_not_empty(visit):
    assert not visit(
        "<h1>Orders</h1><p>Loading…</p>", {"read": {"all": {"role": "row"}}, "into": "rows", "timeout": 0.3}
    ).completed
