#!/usr/bin/env python3
"""Runs every command that README.md and docs/*.md show, and follows their links.

How a page shows a command:
- A `sh` or `bat` block holds commands. In a `console` block they start with `$ `, and their output follows them.
- Each page starts in a scratch folder of its own, which holds a copy of `assets`. A `cd` lasts to the end of the page.
- The exit status must be 0, unless the command's comment says `exit status N`.
- Output that is shown must be the whole of what is printed. `...` stands for any text, and spaces and line breaks are
  alike, so a page may wrap a long line.
- A command that is not run as it stands falls under one of RULES, and is listed under that rule's name.
- Of a command in `backticks`, the subcommand and the flags must exist.
"""

import argparse
import concurrent.futures
import dataclasses
import functools
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

RULES = {
    "window": "opens the window; run as `dxlens shot --names` instead",
    "synopsis": "has placeholders such as FILE or [--flag]; only its flags were checked",
    "needs-dxc": "dxc is not on PATH; only dxlens's flags were checked",
    "needs-drivers": "Mesa's drivers for AMD and Intel are not there; only its flags were checked",
    "builds": "builds or installs; only ./dev's subcommand or CMake's preset was checked",
}
SHELL_TOOLS = {"cat", "cp", "head", "mkdir", "sed"}
COMMAND_START = re.compile(r"\s*(\$ |dxlens( |$)|\./dev )")
SECONDS_FOR_A_COMMAND = 300


class Failure(Exception):
    """The page says something that is not so."""


@dataclasses.dataclass
class Command:
    line: int
    text: str
    output: list = dataclasses.field(default_factory=list)

    def status(self):
        stated = re.search(r"\s#.*\bexit status (\d+)", self.text)
        return int(stated[1]) if stated else 0


@dataclasses.dataclass
class Page:
    commands: list = dataclasses.field(default_factory=list)
    prose: list = dataclasses.field(default_factory=list)  # line numbers, and the lines outside fences
    stray_commands: list = dataclasses.field(default_factory=list)  # the same, for commands in other kinds of block


@dataclasses.dataclass
class Report:
    ran: int = 0
    compared: int = 0
    links: int = 0
    ruled: list = dataclasses.field(default_factory=list)  # a rule's name, and the command
    failures: list = dataclasses.field(default_factory=list)


def parse_page(text):
    page = Page()
    language = None  # of the open fence
    last = None  # command of the open fence
    for number, line in enumerate(text.splitlines(), 1):
        if line.lstrip().startswith("```"):
            language = line.strip()[3:] if language is None else None
            last = None
        elif language is None:
            page.prose.append((number, line))
            if line.startswith("    ") and COMMAND_START.match(line):
                page.stray_commands.append((number, line))
        elif language == "console" and not line.startswith("$ "):
            if last:
                last.output.append(line)
            else:
                page.stray_commands.append((number, line))
        elif language in ("console", "sh", "shell", "bash", "bat"):
            command = line.removeprefix("$ ").strip()
            if command and not command.startswith("#"):
                last = Command(number, command.replace("\\", "/") if language == "bat" else command)
                page.commands.append(last)
        elif COMMAND_START.match(line):
            page.stray_commands.append((number, line))
    return page


def shows(shown, printed):
    pieces = (re.escape(" ".join(piece.split())) for piece in shown.split("..."))
    return re.fullmatch(".*".join(pieces), " ".join(printed.split())) is not None


def anchors_of(path):
    headings = (re.match(r"#+ (.*)", line) for _, line in parse_page(path.read_text("utf-8")).prose)
    return {re.sub(r"[^\w\- ]", "", heading[1].lower()).replace(" ", "-") for heading in headings if heading}


def check_link(page_path, link):
    name, _, anchor = link.partition("#")
    target = page_path.parent / name if name else page_path
    if not target.exists():
        raise Failure(f"the link {link} leads to no file")
    if anchor and anchor not in anchors_of(target):
        raise Failure(f"the link {link} leads to no heading")


class Program:
    """The built dxlens, and what it has around it."""

    def __init__(self, path):
        self.path = path
        self.subcommands = set(re.findall(r"^  ([a-z]+)  ", self.help(), re.MULTILINE))
        self.has_dxc = shutil.which("dxc") is not None
        self.has_drivers = Path(os.environ.get("DXLENS_DRIVERS", path.parent.parent / "share/dxlens/drivers")).is_dir()

    @functools.cache
    def help(self, *subcommand):
        return subprocess.run([self.path, *subcommand, "--help"], capture_output=True, text=True, check=True).stdout

    def check_flags(self, subcommand, text):
        known = self.help(subcommand) + self.help()
        for flag in re.findall(r"(?<![^\s\[])--?[A-Za-z][\w-]*", text):
            if not re.search(rf"(?<!\S){flag}[ ,\n]", known):
                raise Failure(f"`dxlens {subcommand}` has no flag {flag}")

    def check_mention(self, text):
        subcommand = text.split()[1]
        if subcommand in self.subcommands:
            self.check_flags(subcommand, text)
        elif re.fullmatch("[a-z]+", subcommand):
            raise Failure(f"dxlens has no command {subcommand}")


class Session:
    """A reader who types one page's commands, from top to bottom."""

    def __init__(self, program, root, scratch):
        self.program, self.root, self.folder = program, root, scratch
        shutil.copytree(root / "assets", scratch / "assets")
        (scratch / "share").mkdir()
        (scratch / "share/dxlens").symlink_to(scratch / "assets")  # its place in an installation
        self.environment = {**os.environ, "PATH": f"{program.path.parent}{os.pathsep}{os.environ['PATH']}",
                            "XDG_CONFIG_HOME": str(scratch / "config"), "DISPLAY": "", "WAYLAND_DISPLAY": ""}

    def enter(self, command):
        """Returns the name of the rule that applied, or None if the command ran as it stands."""
        text = re.sub(r"^\./dev run\b", "dxlens", re.sub(r"\s+#.*", "", command.text))
        words = shlex.split(re.sub(r"^(\w+=\S+ )+", "", text))
        if words[0] == "dxlens":
            return self.enter_dxlens(command, text, words[1:])
        if words[0] in ("./dev", "cmake"):
            self.check_build_command(words)
            return "builds"
        if words[0] == "dxc" and not self.program.has_dxc:
            return "needs-dxc"
        if words[0] == "cd":
            self.change_folder(words[1])
        elif words[0] == "dxc" or words[0] in SHELL_TOOLS:
            self.run(command, text)
        else:
            raise Failure(f"no rule says what to do with {words[0]}")
        return None

    def enter_dxlens(self, command, text, arguments):
        first = arguments[0] if arguments else ""
        subcommand = first if first in self.program.subcommands else "open"
        self.program.check_flags(subcommand, text)
        opens_window = subcommand == "open" and first not in ("--help", "--version")
        opens_hlsl = subcommand in ("open", "shot") and any(word.endswith(".hlsl") for word in arguments)
        if any(re.match(r"\[|(FILE|FOLDER|COMMAND)\b", word) for word in arguments):
            return "synopsis"
        if (subcommand == "compile" or opens_hlsl) and not self.program.has_dxc:
            return "needs-dxc"
        if {"--gpu", "--compile-only"} & set(arguments) and not self.program.has_drivers:
            return "needs-drivers"
        if opens_window:
            self.run(command, re.sub(r"\bdxlens( open\b)?", "dxlens shot", text, count=1) + " --names")
            return "window"
        self.run(command, text)
        return None

    def check_build_command(self, words):
        if words[0] == "./dev":
            name, known = words[1], subprocess.check_output([self.root / "dev", "--help"], text=True)
            found = re.search(rf"^  {re.escape(name)} ", known, re.MULTILINE)
        else:
            name = words[words.index("--preset") + 1] if "--preset" in words else None
            found = not name or f'"name": "{name}"' in (self.root / "CMakePresets.json").read_text("utf-8")
        if not found:
            raise Failure(f"{words[0]} does not know {name}")

    def change_folder(self, name):
        if not (self.folder / name).is_dir():
            raise Failure(f"there is no folder {name}")
        self.folder = (self.folder / name).resolve()

    def run(self, command, text):
        try:
            result = subprocess.run(["bash", "-o", "pipefail", "-c", text], cwd=self.folder, env=self.environment,
                                    stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                    encoding="utf-8", errors="replace", timeout=SECONDS_FOR_A_COMMAND)
        except subprocess.TimeoutExpired:
            raise Failure(f"it did not end in {SECONDS_FOR_A_COMMAND} s") from None
        printed = result.stdout[:6000].rstrip()
        if result.returncode != command.status():
            raise Failure(f"its exit status is {result.returncode}, not {command.status()}:\n{printed}")
        if command.output and not shows("\n".join(command.output), result.stdout):
            raise Failure(f"the page shows other output than this:\n{printed}")


def check_prose(program, path, page, report):
    for number, line in page.prose:
        try:
            for mention in re.findall(r"`(dxlens [^`]+)`", line):
                program.check_mention(mention)
            for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", line)):
                report.links += 1
                check_link(path, link)
        except Failure as failure:
            report.failures.append(f"{number}: {failure}")


def check_page(program, root, path):
    page, report = parse_page(path.read_text("utf-8")), Report()
    for number, line in page.stray_commands:
        report.failures.append(f"{number}: {line.strip()}: belongs in a `sh` block, or after `$ ` in a `console` block")
    check_prose(program, path, page, report)
    with tempfile.TemporaryDirectory(prefix="dxlens-manual-") as scratch:
        session = Session(program, root, Path(scratch))
        for command in page.commands:
            try:
                rule = session.enter(command)
            except Failure as failure:
                report.failures.append(f"{command.line}: {command.text}: {failure}")
                continue
            if rule:
                report.ruled.append((rule, f"{command.line}: {command.text}"))
            else:
                report.ran += 1
                report.compared += bool(command.output)
    return report


def print_reports(reports):
    for rule, meaning in RULES.items():
        places = [f"  {name}:{place}" for name, report in reports.items() for its, place in report.ruled if its == rule]
        if places:
            print(f"{rule}: {meaning}", *places, sep="\n")
    for name, report in reports.items():
        for failure in report.failures:
            print(f"FAILED {name}:{failure}")
    every = reports.values()
    print(f"{len(reports)} pages: {sum(r.ran for r in every)} commands ran as they stand, "
          f"{sum(r.compared for r in every)} of them against the output shown; "
          f"{sum(len(r.ruled) for r in every)} fell under a rule; {sum(r.links for r in every)} links were followed; "
          f"{sum(len(r.failures) for r in every)} failures.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dxlens", type=Path, help="the built program")
    parser.add_argument("pages", type=Path, nargs="*", help="by default, README.md and docs/*.md")
    options = parser.parse_args()
    root = Path(__file__).resolve().parents[2]
    pages = options.pages or [root / "README.md", *sorted(root.glob("docs/*.md"))]
    check = functools.partial(check_page, Program(options.dxlens.resolve()), root)
    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        reports = {os.path.relpath(page, root): report for page, report in zip(pages, pool.map(check, pages))}
    print_reports(reports)
    return any(report.failures for report in reports.values())


if __name__ == "__main__":
    sys.exit(main())
