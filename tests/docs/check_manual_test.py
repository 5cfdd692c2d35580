#!/usr/bin/env python3
"""Gives check_manual.py pages with one mistake each, so that its silence about the manual means something."""

import sys
import tempfile
import unittest
from pathlib import Path

import check_manual

ROOT = Path(__file__).resolve().parents[2]
CHECK = "dxlens check assets/examples/link_mismatch.?s.dxil"


class CheckManual(unittest.TestCase):
    def report(self, text):
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder) / "page.md"
            page.write_text(text, "utf-8")
            return check_manual.check_page(PROGRAM, ROOT, page)

    def test_accepts_a_true_page(self):
        report = self.report(f"# A `title`\n[up](#a-title)\n```console\n$ {CHECK}  # exit status 1\n...\n2 errors\nand ...\n```")
        self.assertEqual((report.failures, report.compared, report.links), ([], 1, 1))

    def test_names_each_mistake(self):
        for text, complaint in {
            f"```sh\n{CHECK}\n```": "exit status is 1, not 0",
            f"```console\n$ {CHECK}  # exit status 1\n...\n3 errors ...\n```": "other output",
            f"```console\n$ {CHECK}  # exit status 1\n2 errors ...\n```": "other output",
            f"```\n{CHECK}\n```": "belongs in",
            f"    {CHECK}": "belongs in",
            "```sh\ndxlens absent.dxil\n```": "exit status is 2",
            "```sh\ndxlens check FILE [--view N]\n```": "no flag --view",
            "```sh\n./dev absent\n```": "does not know absent",
            "```sh\ntrue\n```": "no rule",
            "`dxlens chek`": "no command chek",
            "[a](absent.md)": "no file",
            "[a](page.md#absent)": "no heading",
        }.items():
            with self.subTest(text):
                self.assertIn(complaint, "".join(self.report(text).failures))

    def test_lists_what_it_does_not_run(self):
        report = self.report("```sh\n./dev test\ndxlens check FILE\n```")
        self.assertEqual((report.ran, [rule for rule, _ in report.ruled]), (0, ["builds", "synopsis"]))


if __name__ == "__main__":
    PROGRAM = check_manual.Program(Path(sys.argv.pop(1)).resolve())
    unittest.main()
