"""A prompt as the stand-in reads it. This text is all that it knows."""

import json
import re
from dataclasses import dataclass
from functools import cached_property

QUOTED = r'"(?:[^"\\\n]|\\.)*"'
_WAYS_OUT = re.compile(
    r'button "(Not now|No thanks|Got it|Later|Skip|Dismiss|Close|Close app|OK|Reload|Try again)"'
)
_TROUBLE = re.compile(
    rf'{QUOTED}(?= invalid)|"(?:Not sent|Not delivered|Message delivery failed|[45]\d\d [A-Z])[^"\n]*"'
)


def quotes(text: str) -> list[str]:
    return [json.loads(each) for each in re.findall(QUOTED, text)]


@dataclass(frozen=True)
class Reading:
    text: str

    def line(self, name: str) -> str:
        found = re.search(rf"^{name}: (.*)", self.text, re.MULTILINE)
        return found[1] if found else ""

    @cached_property
    def screen(self) -> str:
        """The last one, which is the present one."""
        starts = [each.start() for each in re.finditer(r'^app "', self.text, re.MULTILINE)]
        return self.text[starts[-1] :] if starts else ""

    @cached_property
    def words(self) -> list[str]:
        """What the screen says, without drafts."""
        return quotes(re.sub(rf"= {QUOTED}", "", self.screen.partition("\n")[2]))

    @cached_property
    def history(self) -> list[tuple[str, str]]:
        """Each action so far, and its verdict."""
        return re.findall(r"^- (.*?): (achieved|reacted|not achieved|unknown)", self.text, re.MULTILINE)

    @property
    def expected(self) -> list[str]:
        """The words that the Verifier is told should show."""
        return quotes(re.sub(r'"\w+":', "", self.line("Expected")))

    @property
    def way_out(self) -> str | None:
        """The button that closes a popup, a banner or a crash."""
        found = _WAYS_OUT.search(self.screen)
        return found and found[1]

    @property
    def trouble(self) -> str | None:
        """The app's own complaint."""
        found = _TROUBLE.search(self.screen)
        return found and json.loads(found[0])

    @property
    def back(self) -> str | None:
        return next((each for each in ("Back", "arrow left") if f'button "{each}"' in self.screen), None)

    @property
    def chat(self) -> str | None:
        """Who the open chat is with: the first words after the way back that are more than an initial."""
        if not (self.back and self.field("Message")):
            return None
        return next(each for each in self.words[self.words.index(self.back) + 1 :] if len(each) > 1)

    def field(self, name: str) -> str:
        """Its line, if it shows."""
        found = re.search(rf'field (?:hint )?"{re.escape(name)}".*', self.screen)
        return found[0] if found else ""

    def shows(self, app: str) -> bool:
        host = app.split("/")[2] if "//" in app else app
        return host.casefold() in self.screen.partition("\n")[0].casefold()
