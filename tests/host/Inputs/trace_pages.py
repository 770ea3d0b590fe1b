"""Uses the pages of --trace that pages.test has written."""

import csv
import json
import math
import unittest
from pathlib import Path

from browser import PageTest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

HOSTILE = "</script><img src=x>"
PHASE = "line.press[1].phase"


class Traces(PageTest):
    def assert_shows(self, start: float, end: float) -> None:
        """Every chart shows about this stretch."""
        ranges = self.script("return view.charts.map(({chart}) => chart.xAxisRange())")
        self.assertGreater(len(ranges), 1)
        for found in ranges:
            self.assertAlmostEqual(found[0], start, delta=(end - start) / 30)
            self.assertAlmostEqual(found[1], end, delta=(end - start) / 30)

    def test_hovering(self) -> None:
        self.open("plant")
        for chart in self.all(".chart"):
            self.assert_drawn(chart)
        lanes = self.chart("Events")
        last_lane = lanes.rect["height"] - 40
        self.point(lanes, self.x_of(lanes, 2) + 2, last_lane).perform()
        self.assertIn('2 s  in put {"id":7,"weight":0.25}', self.tooltip())
        self.assertIn(HOSTILE, self.tooltip())
        self.assertEqual(self.readout(PHASE), "busy since 2 s")
        self.point(lanes, self.x_of(lanes, 4), 5).perform()
        self.assertEqual(self.readout(PHASE), "idle since 3.5 s")

    def test_mouse(self) -> None:
        self.open("plant")
        chart = self.chart(PHASE)
        held = self.point(chart, self.x_of(chart, 1), 20).click_and_hold()
        self.point(chart, self.x_of(chart, 3), 20, held).release().perform()
        self.assert_shows(1, 3)
        held = self.point(chart, self.x_of(chart, 2.5), 20).key_down(Keys.SHIFT).click_and_hold()
        self.point(chart, self.x_of(chart, 1.5), 20, held).release().key_up(Keys.SHIFT).perform()
        self.assert_shows(2, 4)
        self.point(chart, 200, 20).double_click().perform()
        self.assert_shows(0, 5)

    def test_keyboard_and_address(self) -> None:
        self.open("plant")
        self.chart(PHASE).send_keys("+")
        self.assert_shows(1.25, 3.75)
        self.chart(PHASE).send_keys(Keys.SHIFT, Keys.RIGHT)
        self.assert_shows(1.875, 4.375)
        self.chart(PHASE).send_keys(Keys.LEFT)
        self.assertEqual(self.readout(PHASE), "busy since 2 s")
        self.type_into("From", "1500ms")
        self.type_into("To", "soon")
        self.assertEqual(self.one("[aria-label=To]").get_attribute("aria-invalid"), "true")
        self.type_into("To", "2.5 s")
        self.type_into("Filter", "press")
        self.wait_until(lambda: "filter=press" in self.browser.current_url)
        self.open("plant", "#" + self.browser.current_url.split("#")[1])
        self.assert_shows(1.5, 2.5)
        self.assertNotIn("feeder.sent", self.texts(".title"))
        self.chart(PHASE).send_keys("0")
        self.assert_shows(0, 5)

    def test_touch_on_a_narrow_screen(self) -> None:
        self.open("plant", width=380)
        chart = self.chart(PHASE)
        self.assertGreaterEqual(len(self.all(".dygraph-axis-label-x", chart)), 3)
        x = {seconds: self.x_of(chart, seconds) for seconds in [0.5, 1.5, 2, 2.5, 3, 3.5, 4.5]}
        self.touch(chart, [x[2], x[3]], [x[1.5], x[3.5]], [x[0.5], x[4.5]])
        self.assert_shows(1.875, 3.125)
        self.touch(chart, [x[3.5]], [x[2.5]], [x[1.5]])
        self.assert_shows(2.375, 3.625)
        self.touch(chart, [x[2.5]])
        self.assertEqual(self.readout(PHASE), "busy since 2 s")

    def test_pinning_an_event(self) -> None:
        self.open("plant", "#filter=press[1]")
        lanes = self.chart("Events")
        self.point(lanes, self.x_of(lanes, 2), 20).click().perform()
        self.assertEqual(self.one(".pinned pre").text, '2 s  line.press[1]  in put {"id":7,"weight":0.25}')
        lanes.send_keys("n", "n")
        self.assertEqual(self.one(".pinned pre").text, "3.5 s  line.press[1]  out done[1] -7")
        self.press("Next")
        self.press("Copy")
        self.one("[aria-label=Filter]").send_keys(Keys.CONTROL, "av")
        pasted = self.one("[aria-label=Filter]").get_attribute("value")
        self.assertEqual(pasted, "3.5 s  line.press[1]  internal phase=idle made=[7]")

    def test_filter(self) -> None:
        self.open("plant")
        for typed, titles in [
            ("FEEDER", ["Network", "Events", "feeder.sent"]),
            ("warm", ["Network", "line.press[1].warm", "line.press[0].warm"]),
            ("press[*].si?ce", ["Network", "line.press[1].since (s)", "line.press[0].since (s)"]),
            ("sent [0].phase", ["Network", "feeder.sent", "line.press[0].phase"]),
            ("((", ["Network"]),
        ]:
            self.type_into("Filter", typed)
            self.assertEqual(self.texts(".title"), titles)

    def test_private_state_is_folded(self) -> None:
        self.open("emergency")
        self.assertFalse([title for title in self.texts(".title") if "._" in title])
        self.type_into("Filter", "line")
        self.assertTrue([title for title in self.texts(".title") if title.startswith("doctors._line")])

    def test_longest_queue(self) -> None:
        self.open("emergency")
        self.assertIn("doctors.waiting", self.texts(".title")[:5])
        self.type_into("Filter", "Doctors.waiting")
        rows = csv.DictReader(Path("doctors.csv").read_text().splitlines())
        states = [(float(row["time"]), json.loads(row["value"])["_line"]) for row in rows if row["next"]]
        queue = {time: len(line["plain"]) + sum(map(len, line["others"].values())) for time, line in states}
        time = max(queue, key=lambda each: queue[each])
        days, rest = divmod(round(time), 86400)
        clock = f"{days}d {rest // 3600:02}:{rest // 60 % 60:02}:{rest % 60:02}"
        self.assertEqual(self.extremes("doctors.waiting")[1], f"max {queue[time]} at {clock}")
        self.press("max")
        self.assertEqual(self.readout("doctors.waiting"), f"{queue[time]} since {clock}")

    def test_trajectory(self) -> None:
        landing = math.sqrt(2 * 10 / 9.81)
        for seconds, velocity in [(1.8 * landing, 0), (landing - 1e-4, -14.006), (landing + 1e-4, 11.205)]:
            self.open("ball", f"#filter=value&at={seconds}")
            self.assertAlmostEqual(float(self.readout("velocity.value").split()[0]), velocity, delta=0.002)
        self.type_into("From", "2")
        self.assertRegex(self.extremes("height.value")[1], r"^max 6\.(4|399)\d* at 2\.5[67]\d* s$")

    def test_no_retransmission_is_thinned_away(self) -> None:
        self.open("link", "#from=8.85&to=9.45", width=380)
        self.assertEqual(self.texts(".dygraph-axis-label-x", self.card("Events")), ["00:00:09", ":09.2", ":09.4"])
        self.assertEqual(self.script("return events.gaps"), [])
        self.assertGreater(self.script("return events.times.length"), 50_000)

    def test_network(self) -> None:
        self.open("plant")
        self.assertEqual(self.texts(".arrow"), ["feeder.part → line.put"])
        self.one(".box[aria-label=line]").click()
        self.assertEqual(sorted(self.texts(".arrow")), ["press[*].done → done", "put → press[*].put"])
        self.assertEqual(self.texts(".box .model"), ["2 × Press"])
        self.assertIn(PHASE, self.texts(".title"))
        self.press("Plant")
        self.one(".box[aria-label=feeder]").send_keys(Keys.ENTER)
        self.assertEqual(self.texts(".title"), ["Network", "Events", "feeder.sent"])

    def test_processes_of_a_component_that_comes_and_goes(self) -> None:
        self.open("tills", "#filter=lane")
        self.assertEqual(self.texts(".arrow"), ["boss.close → lane[*].delete\nboss.open → lane[*].new"])
        queue = "lane[7] at tills.devs:8  till.acquire();"
        self.assertEqual(self.extremes(queue), ["min 0 at 0 s", "max 2 at 1 s"])
        lanes = self.chart("Where processes wait")
        self.assert_drawn(lanes)
        self.point(lanes, self.x_of(lanes, 4), 55).perform()
        self.assertEqual(self.tooltip(), "lane[7]: shopper#2\nwaits from 1 s to 5 s\ntills.devs:8  till.acquire();")
        self.assertEqual(self.readout(queue), "1 since 3 s")
        self.assertAlmostEqual(float(self.readout("lane[7].age").split()[0]), 3, delta=0.02)
        self.point(lanes, self.x_of(lanes, 6), 55).perform()
        self.assertIn("from 5 s to 7 s\ntills.devs:9  wait 2s;", self.tooltip())
        for seconds, served in [(0.5, "absent at "), (8, "3 since 7 s"), (9.5, "none since 9 s")]:
            self.point(lanes, self.x_of(lanes, seconds), 55).perform()
            self.assertIn(served, self.readout("lane[7].served"))

    def test_heat_map(self) -> None:
        self.open("fire")
        wood, burning, burnt = self.chart("tree"), "red - blue > 100", "red < 100"
        self.assertGreater(self.count_pixels(wood, burning), 5, "a front at half time")
        self.one("[aria-label=Time]").send_keys(Keys.HOME)
        self.assertEqual((self.count_pixels(wood, burning), self.count_pixels(wood, burnt)), (1, 0))
        self.one("[aria-label=Time]").send_keys(Keys.END)
        self.assertEqual(self.count_pixels(wood, burning), 0)
        self.assertGreater(self.count_pixels(wood, burnt), 800)

        middle = wood.rect["width"] / 2 + 4
        self.point(self.in_view(wood), middle, middle).click().perform()
        self.assert_drawn(self.chart("tree[25,25].phase"))
        self.assertTrue(self.one(".chosen").is_displayed())
        rows = csv.DictReader(Path("fire.csv").read_text().splitlines())
        minutes, seconds = divmod(next(float(row["time"]) for row in rows if row["event"] == "internal"), 60)
        self.assertEqual(self.readout("tree[25,25].phase"), f"burnt since 00:{minutes:02.0f}:{seconds:02.0f}")

        self.one("[aria-label=Time]").send_keys(Keys.HOME)
        self.script("arguments[0].focus({preventScroll: true})", self.one("button", self.card("tree")))
        self.point(self.in_view(wood), middle, middle).perform()
        self.assertIn("phase = burning", self.tooltip())
        ActionChains(self.browser).send_keys(Keys.ENTER).perform()
        self.wait_until(lambda: "phase = burnt" in self.tooltip())

    def test_numeric_heat_map(self) -> None:
        self.open("warmth", width=380)
        Select(self.one("[aria-label=Variable]")).select_by_visible_text("heat")
        self.assertEqual(self.texts(".legend span", self.card("cell"))[0], "090")
        self.one("[aria-label=Time]").send_keys(Keys.END)
        plate = self.chart("cell")
        brightness = "red + green + blue"
        self.assertEqual(self.count_pixels(plate, f"{brightness} > 700"), 7, "the first row and column")
        self.assertEqual(self.count_pixels(plate, f"{brightness} < 110"), 1)
        plate.send_keys(Keys.DOWN, Keys.DOWN, Keys.DOWN, Keys.RIGHT)
        self.assertEqual(self.tooltip(), "cell[2,1]\nheat = 20 since 10 s")
        self.assertEqual(self.texts(".extremes button"), ["min 0 at 0 s", "max 20 at 10 s"])

    def test_a_long_array_is_wrapped(self) -> None:
        self.open("rod")
        self.chart("cell").send_keys(Keys.DOWN, Keys.DOWN)
        self.assertEqual(self.tooltip(), "cell[50]\nheat = 250 since 5 s")

    def test_thinning_is_marked(self) -> None:
        self.open("long", "#filter=busy")
        self.assertIn("thinned", self.one(".notice").text)
        self.assertIn("Thinned: of each", self.card("Busy.count").text)
        self.assertEqual(self.readout("Busy.count"), "500000 at 500 µs")
        for chart in self.all(".chart"):
            self.assert_drawn(chart)
        start, end = self.script("return events.gaps[1]")
        lanes = self.chart("Events")
        self.point(lanes, self.x_of(lanes, (start + end) / 2), 20).perform()
        self.assertIn("The events here were left out.", self.tooltip())

    def test_100000_steps_lose_nothing(self) -> None:
        self.open("rally")
        self.assertEqual(self.all(".notice"), [])
        self.assertEqual(self.script("return events.times.length"), 400_000)

    def test_dates(self) -> None:
        self.open("dated")
        self.assertIn("over 00:04:00 from 2024-02-29 23:58:00+01:00", self.one("#summary").text)
        self.assertEqual(self.readout("die[0].rolls.len()"), "240 since 2024-03-01 00:02:00")
        self.assertIn("2024-03-01", self.texts(".dygraph-axis-label-x"))
        self.type_into("From", "2024-03-01 00:01")
        self.assert_shows(180, 240)


unittest.main()
