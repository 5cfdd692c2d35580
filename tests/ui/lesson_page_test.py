"""Exports every bundled lesson and plays it in Chromium: lesson_page_test.py DXLENS LESSONS CHROMIUM"""

import json
import os
import pathlib
import subprocess
import sys
import tempfile
import unittest

DXLENS, LESSONS, CHROMIUM = sys.argv[1:4]


class Browser:
    """Speaks the DevTools protocol through a pair of pipes, with real mouse and keyboard events."""

    def __init__(self, profile):
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--window-size=1280,900",
                 f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", CHROMIUM, *flags],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.unread, self.events, self.count, self.session = b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = {"sessionId": self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}
        for domain in ("Page", "Runtime", "Network"):
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1()
            assert more, "the browser has ended"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self.count += 1
        self.process.stdin.write(json.dumps({"id": self.count, "method": method, "params": params, **self.session}).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self.receive()).get("id") != self.count:
            pass
        return reply["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, page):
        self.value("window.isOld = true")
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.value("document.readyState == 'complete' && !window.isOld"):
            pass

    def value(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def click(self, element):
        x, y = self.value(f"(e => (e.scrollIntoView({{block: 'center'}}), r = e.getBoundingClientRect(),"
                          f" [r.x + r.width / 2, r.y + r.height / 2]))({element})")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def answer(self, section, words):
        choices = self.value(f"[...{section}.querySelectorAll('button[value]')].map(b => b.value)")
        if choices:
            return self.click(f"{section}.querySelectorAll('button')[{choices.index(words)}]")
        self.click(f"{section}.querySelector('input')")
        self.call("Input.insertText", text=words)
        self.call("Input.dispatchKeyEvent", type="keyDown", key="Enter", text="\r", windowsVirtualKeyCode=13)

    def close(self):
        self.session = {}
        self.call("Browser.close")
        self.process.communicate()


def question(index):
    return f"document.querySelectorAll('section[data-key]')[{index}]"


class ExportedLessons(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(folder.cleanup)
        cls.pages = {}
        for lesson in pathlib.Path(LESSONS).glob("*.lesson.json"):
            name = lesson.name.split("-")[1].split(".")[0]
            cls.pages[name] = pathlib.Path(folder.name, f"{name}.html")
            subprocess.run([DXLENS, "shot", lesson, "-o", cls.pages[name]], check=True)
        cls.browser = Browser(os.path.join(folder.name, "profile"))
        cls.addClassCleanup(cls.browser.close)

    def is_shown(self, element):
        return self.browser.value(f"{element}.getBoundingClientRect().height") > 0

    def test_each_asks_its_questions_in_turn_and_loads_nothing(self):
        self.assertEqual(len(self.pages), 10)
        for name, page in self.pages.items():
            with self.subTest(name):
                self.browser.open(page)
                answers = self.browser.value("[...document.querySelectorAll('[data-key]')].map(s => JSON.parse(s.dataset.key).spellings[0])")
                self.assertGreater(len(answers), 1)
                for index, answer in enumerate(answers):
                    self.assertTrue(self.is_shown(f"{question(index)}.querySelector('.before > *')"))
                    self.assertFalse(self.is_shown(f"{question(index)}.querySelector('.after')"))
                    self.assertFalse(index + 1 < len(answers) and self.is_shown(question(index + 1)))
                    self.browser.answer(question(index), answer.split(" ")[0])
                    self.assertTrue(self.is_shown(f"{question(index)}.querySelector('.after > *')"))
                self.assertIn(f"{len(answers)} of {len(answers)} predictions right", self.browser.value("document.body.innerText"))
                self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
                loaded = {event["request"]["url"] for event in self.browser.seen("Network.requestWillBeSent")}
                self.assertEqual({url for url in loaded if not url.startswith("data:")}, {page.as_uri()})

    def test_a_wrong_answer_is_drawn_with_its_rule(self):
        self.browser.open(self.pages["records"])
        self.browser.answer(question(0), "byte 36")
        self.assertIn("You predicted byte 36, but the analysis says 40. 36 is no multiple of 8.", self.browser.value("document.body.innerText"))
        self.assertTrue(self.is_shown("document.querySelector('.after svg .guess')"))
        self.browser.answer(question(1), "<b>0x48</b>")
        self.assertIn("You predicted <b>0x48</b>", self.browser.value("document.body.innerText"))

    def test_answers_are_judged_as_in_the_window(self):
        cases = {"constants": (["16", " 16. ", "0x10", "16 bytes", "Offset 16", "016", "C1.x"],
                               ["", "1", "160", "-16", "16.5", "16 or 32", "16 dwords", "not 16", "0x16", "c16"]),
                 "waves": (["8", "8/32", "8 out of 32", "8 lanes"], ["32", "8 of 64", "less than 8"])}
        for name, (right, wrong) in cases.items():
            self.browser.open(self.pages[name])
            for typed in right + wrong:
                verdict = self.browser.value(f"isRightAnswer({json.dumps(typed)}, JSON.parse({question(0)}.dataset.key))")
                self.assertIs(verdict, typed in right, typed)


unittest.main(argv=sys.argv[:1])
