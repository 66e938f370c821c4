"""Finding things on the GM screen, and waiting for it."""

import re

from playwright.sync_api import expect

from guiser.campaign.scene.in_hand import Present, SceneInHand

# A script for a page. `heard` counts the events of its stream, the first of which comes as it connects.
COUNT_NEWS = """
window.heard = 0;
window.EventSource = class extends EventSource {
  constructor(url) { super(url); this.addEventListener("message", () => (heard += 1)); }
};
"""


def idle(page, campaign=None):
    """Wait until the page has nothing left to do and, given a campaign, shows its last entry."""
    showing = f'[data-last-entry="{campaign.log(1)[0].number}"]' if campaign else ""
    expect(page.locator(f"body[data-idle]{showing}")).to_be_attached()


def is_focus_in_sight(page):
    """Whether nothing, such as a footer that stays put, lies over it."""
    return page.evaluate("""() => {
      const {x, y, width, height} = document.activeElement.getBoundingClientRect();
      return document.activeElement.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }""")


def hold_down(page, control):
    control.hover(force=True)  # even if it is disabled
    page.mouse.down()


def button(page, within, name):
    return page.locator(within).get_by_role("button", name=name, exact=True)


def cell(page, observer, column=0):
    return row(page, observer).locator("td").nth(column).locator(".cell")


def row(page, observer):
    return page.locator("#grid tbody tr").filter(has=page.locator("th", has_text=_named(observer)))


def person(page, name):
    """A wearer's card in the scene, or an observer's row."""
    return page.locator(".wearer, .observer").filter(has=page.locator(".name .link", has_text=_named(name)))


def face(page, wearer):
    return page.get_by_label(f"{wearer}'s face")


def here(page):
    """The box that adds an observer to the scene."""
    return page.get_by_label("Who is here?")


def pair(page, observer, wearer=0):
    return person(page, observer).locator(".between").nth(wearer)


def arrange(campaign, party, others, **more):
    """Make these the scene in hand. Each is a name or a `Present`."""
    people = [tuple(Present(name=one) if isinstance(one, str) else one for one in side) for side in (party, others)]
    return campaign.arrange(SceneInHand(*people, **more))


def own_modifiers(page, name):
    """Open someone's popover in the scene."""
    person(page, name).locator(".name .link").click()
    return person(page, name).locator("[popover]")


def scene_modifiers(page):
    return page.get_by_label("Other modifiers for the party")


def open_form(page, words):
    """A command's dialog, by the palette."""
    page.keyboard.press("Control+k")
    page.keyboard.type(words)
    page.keyboard.press("Enter")
    idle(page)
    return page.locator("#command")


class Counting:
    """A page that counts its clicks, and any keys but those that spell a name."""

    def __init__(self, page):
        self.page = page
        self.presses = 0

    def click(self, control):
        self.presses += 1
        control.click()

    def press(self, *keys):
        for key in keys:
            self.presses += 1
            self.page.keyboard.press(key)

    def type(self, name):
        self.page.keyboard.type(name)


def _named(name):
    """A group's name has a count after it."""
    return re.compile(rf"^\s*{re.escape(name)}( ×\d+( of \d+)?)?\s*$")


def press(campaign, wearer, observer):
    """Sam makes a blind roll."""
    campaign.offer("Sam", "meet", {"wearer": wearer, "observers": observer, "again": True})
    campaign.seat("Sam").press(campaign.view("Sam").offers[0].number)


HOLD = """([name, text]) => {
  const held = new DataTransfer();
  name ? held.items.add(new File([text], name)) : held.setData("text/plain", text);
  return held;
}"""


def drop(page, text, name="court.csv"):
    page.dispatch_event("main", "drop", {"dataTransfer": page.evaluate_handle(HOLD, [name, text])})
