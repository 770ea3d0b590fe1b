"""Uses the pages of --plot that plot-pages.test has written."""

import csv
import json
import unittest
from pathlib import Path

from browser import PageTest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

HOSTILE = "</script><img src=x>"


class Plots(PageTest):
    def assert_all_drawn(self) -> None:
        for chart in self.all(".chart"):
            self.assert_drawn(chart)

    def saved(self, card: str, name: str) -> list[dict[str, str]]:
        self.press("Save CSV", self.card(card))
        self.wait_until(lambda: Path(name).exists() and Path(name).stat().st_size > 0)
        return list(csv.DictReader(Path(name).read_text().splitlines()))

    def test_several_sweeps(self) -> None:
        self.open("sweep")
        self.assertEqual(self.texts(".title"), ["mean", "spread.low", "spread.high", "lasted (s)"])
        self.assert_all_drawn()
        self.assertIn(HOSTILE, self.texts(".legend")[0])
        self.point(self.chart("lasted (s)"), 70, 50).perform()
        self.assertIn("faces = 4\nnote = plain: 10s ± 0s", self.tooltip())
        self.chart("lasted (s)").send_keys(Keys.RIGHT, Keys.RIGHT, Keys.RIGHT)
        self.assertIn("faces = 12\n", self.tooltip())
        notes = {row["note"] for row in self.saved("mean", "Cup-mean.csv")}
        self.assertEqual(notes, {"plain", f'"{HOSTILE}"', '"=1+1"'})
        Select(self.one("select")).select_by_visible_text("note")
        self.assert_all_drawn()
        self.assertRegex(self.texts(".dygraph-axis-label-x", self.card("mean"))[1], "^</script><img")

    def test_every_whole_number_has_its_label(self) -> None:
        for width in (420, 1200, 1600):
            self.open("two", width=width)
            self.assertEqual(self.texts(".dygraph-axis-label-x", self.card("cost")), ["3", "4"])

    def test_no_sweep(self) -> None:
        self.open("single")
        self.assert_drawn(self.chart("mean"))

    def test_decision(self) -> None:
        self.open("decision", width=380)
        self.assertIn("best: size=3, with cost", self.one(".verdict").text)
        self.assertEqual(self.texts("tr.best td")[:3], ["best", "3", "8"])
        self.assertIn("size=0", self.one(".notice").text)
        self.assertEqual(self.texts(".dygraph-axis-label-x", self.card("cost")), ["2", "3", "4"])
        self.assertEqual(self.texts(".dygraph-axis-label-x", self.card("room")), ["0", "1"])
        self.assert_all_drawn()
        points = json.loads(Path("decision.json").read_text())["points"]
        saved = [(float(row["mean"]), float(row["ci95"])) for row in self.saved("cost", "Store-cost.csv")]
        self.assertEqual(saved, [(each["reports"]["cost"]["mean"], each["reports"]["cost"]["ci95"]) for each in points])
        self.chart("room").send_keys(Keys.RIGHT, Keys.RIGHT)
        self.assertEqual(self.tooltip(), "index = 1\nsize = 2: 4 ± 0\nsize = 3 (best): 6 ± 0\nsize = 4: 8 ± 0")
        Select(self.one("select")).select_by_visible_text("Differences from the baseline")
        self.chart("room").send_keys(Keys.RIGHT)
        self.assertEqual(self.tooltip(), "index = 0\nsize = 2: -1 ± 0\nsize = 3 (best): 0 ± 0\nsize = 4: 1 ± 0")

    def test_one_run_over_time(self) -> None:
        self.open("over-time")
        self.assert_all_drawn()
        self.assertEqual(self.extremes("count"), ["min 0 at 00:00:00", "max 600 at 00:10:00"])
        self.type_into("From", "2min")
        self.type_into("To", "0:04")
        self.assertEqual(self.extremes("count"), ["min 120 at 00:02:00", "max 240 at 00:04:00"])
        self.assertEqual(self.texts(".dygraph-axis-label-x", self.card("open (s)"))[0], "00:02:00")
        self.chart("count").send_keys(Keys.RIGHT)
        self.assertEqual(self.tooltip(), "00:03:00\ncount: 180")
        self.assertEqual(self.saved("count", "Store-count-over-time.csv")[1]["mean"], "30")

    def test_experiment_over_time(self) -> None:
        self.open("bands")
        chart = self.in_view(self.all(".chart[aria-label='first']")[1])
        self.assertGreater(self.count_pixels(chart, "alpha < 80 && blue > red + 60"), 5000, "a band")
        self.point(chart, 600, 50).perform()
        self.assertRegex(self.tooltip(), r"1.5 s\nprice = 1: [\d.]+ ± [\d.]+\nprice = 2: ")


unittest.main()
