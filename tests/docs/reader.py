"""Follows a page of the manual as its reader would, in a terminal and a browser.

A block with `title="NAME"` is saved as that file. A `console` block's commands are run, and must
succeed and print what the page shows, where `...` stands for any text. An HTML comment is one of
the steps in `_STEPS`. If it starts with "meanwhile", it is taken while the next console block's
last command waits.
"""

import re
from contextlib import ExitStack

from playwright.sync_api import expect

from tests.docs import pages
from tests.docs.terminal import Terminal
from tests.support.browser import new_page
from tests.support.slack import Slack, eventually

_STEPS = {
    r'(\w+) presses "(.+)" on "(.+)"': "press_on_message",
    r'(\w+) presses "(.+)" in the (form|thread)': "press_in",
    r'(\w+) enters "(.+)" as "(.+)"': "fill_in",
    r"(\w+) submits the input (.+)": "submit_input",
    r'(\w+) writes "(.+)"': "write",
    r'(\w+) opens "(.+)"': "open_channel",
    r'the (channel|thread) shows "(.+)"': "see",
    r'picture (\S+) of "(.+)"': "picture_message",
    r"picture (\S+) of the (form|thread|page)": "picture_part",
    r"uses (\S+) from (\S+)": "copy_file",
    r"Slack is connected": "connect_slack",
}
_PARTS = {"channel": "#messages", "thread": "#replies", "form": "#modal", "page": "body"}
_PATIENCE_MILLISECONDS = 30_000


def follow(page, browser, folder, pictures):
    """Follows the page in `folder`, and saves its pictures in the folder `pictures`."""
    with ExitStack() as opened:
        terminal = Terminal(folder)
        opened.callback(terminal.close)
        tab = opened.enter_context(new_page(browser, width=1140, height=580))
        Reader(page, terminal, tab, pictures, opened).read()


class Reader:
    def __init__(self, page, terminal, tab, pictures, opened):
        self._page = page
        self._terminal = terminal
        self._tab = tab
        self._pictures = pictures
        self._opened = opened
        self._slack = None
        self._meanwhile = []

    def read(self):
        for token in pages.tokens_of(self._page):
            if token.type == "html_block":
                self._note(token.content.strip().removeprefix("<!-- ").removesuffix(" -->"))
            elif token.info == "console":
                self._run(pages.commands_in(token.content))
            elif pages.file_name_of(token):
                self._save(pages.file_name_of(token), token.content)
        assert not self._meanwhile, "No console block follows these steps"

    def _note(self, step):
        if step.startswith("meanwhile "):
            self._meanwhile.append(step.removeprefix("meanwhile "))
        else:
            self._take(step)

    def _take(self, step):
        for pattern, method in _STEPS.items():
            match = re.fullmatch(pattern, step)
            if match:
                return getattr(self, method)(*match.groups())
        raise AssertionError(f"There is no such step: {step}")

    def _save(self, name, content):
        server = self._terminal.server
        reloads = server.output.count("Reloaded") if server else 0
        (self._terminal.folder / name).write_text(content)
        if server and name == "sayso.toml":
            eventually(lambda: server.output.count("Reloaded") > reloads)

    def _run(self, commands):
        for number, (line, shown) in enumerate(commands, 1):
            command = self._terminal.enter(line)
            is_server = command is self._terminal.server
            if is_server:
                self._tab.goto(self._slack.url if self._slack else self._terminal.url)
            while self._meanwhile and number == len(commands):
                self._take(self._meanwhile.pop(0))
            if not is_server:
                command.finish()
            pattern = ".*".join(map(re.escape, self._terminal.localised(shown).split("...")))
            printed = command.output.strip()
            assert re.fullmatch(pattern, printed, re.DOTALL), f"$ {line}\n{printed}"

    def _act_as(self, person):
        menu = self._tab.get_by_label("Acting as")
        user = f"U0{person.upper()}"
        if menu.input_value() != user:
            menu.select_option(user)

    def _part(self, name):
        return self._tab.locator(_PARTS[name])

    def _message(self, words):
        return self._part("channel").locator("article", has_text=words).first

    def press_on_message(self, person, label, words):
        self._act_as(person)
        name = re.compile(rf"^{label}($| New| Last reply)")
        self._message(words).get_by_role("button", name=name).click()

    def press_in(self, person, label, part):
        self._act_as(person)
        self._part(part).get_by_role("button", name=label, exact=True).first.click()

    def fill_in(self, person, text, label):
        self._act_as(person)
        self._part("form").get_by_label(label).fill(text)

    def submit_input(self, person, given):
        self._act_as(person)
        self._tab.get_by_role("button", name="New input").click()
        form = self._tab.locator("#intake")
        form.get_by_label("Input").fill(given)
        form.get_by_role("button", name="Submit").click()

    def write(self, person, text):
        self._act_as(person)
        self._tab.get_by_label("Message or slash command").fill(text)
        self._tab.keyboard.press("Enter")

    def open_channel(self, person, name):
        self._act_as(person)
        self._tab.locator("#places").get_by_role("button", name=name).click()

    def see(self, part, words):
        expect(self._part(part)).to_contain_text(words, timeout=_PATIENCE_MILLISECONDS)

    def picture_message(self, name, words):
        message = self._message(words)
        message.evaluate("message => { message.style.maxWidth = '500px' }")
        self._photograph(message, name)

    def picture_part(self, name, part):
        self._photograph(self._part(part), name)

    def _photograph(self, element, name):
        self._tab.mouse.move(0, 0)
        self._tab.locator("#toast").evaluate("toast => { toast.hidden = true }")
        element.screenshot(path=self._pictures / name)

    def copy_file(self, name, other_page):
        for token in pages.tokens_of(self._page.parent / other_page):
            if pages.file_name_of(token) == name:
                self._save(name, token.content)

    def connect_slack(self):
        """Fills in `.env` as the tutorial says, for a sandbox that stands in for Slack."""
        self._terminal.stop_server()
        self._slack = self._opened.enter_context(Slack())
        settings = self._slack.env() | {
            "SAYSO_CHANNEL": "C0APPROVALS",
            "SAYSO_APPROVERS": "channel",
            "SAYSO_API_TOKEN": "made-up-token",
        }
        folder = self._terminal.folder
        text = (folder.parent / ".env.example").read_text()
        for name, value in settings.items():
            text = re.sub(rf"(?m)^(# )?{name}=.*", f"{name}={value}", text)
        (folder / ".env").write_text(text)
