"""The runner's arithmetic and its report. Run with `python3 -m unittest discover bench`."""

import tempfile
import unittest
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from harness import report, results, tables
from harness.drivers import DRIVERS
from harness.system import BenchError
from harness.workloads import NATIVE, ROWS

ROW = {row.key: row for row in ROWS}


def result(date="2020-01-01", **drivers):
    usual = {
        "cpu": 1,
        "rate": 1,
        "p50": 1,
        "p99": 1,
        "memory": 1,
        "client": 1,
        "server": 0.5,
        "compiling": 0,
    }
    figures = {
        name.replace("_", "-"): results.summarise([usual | own]) for name, own in drivers.items()
    }
    return results.Result(date, "a machine", "a server", 5, dict.fromkeys(figures, "1"), figures)


def entries(key, measured):
    found = results.ratios(ROW[key], measured)
    return [tuple(ratio.as_json().values()) for ratio in found if ratio.target is not None]


class Ratios(unittest.TestCase):
    def test_median_and_range(self):
        samples = [{"cpu": value} for value in (9, 1, 2, 4, 3)]
        self.assertEqual(results.summarise(samples), {"cpu": [3, 1, 9]})

    def test_each_metric_has_its_own_best_peer_and_the_floor_is_none(self):
        measured = result(
            weft={"cpu": 2, "rate": 100},
            libcurl={"cpu": 16, "rate": 200},
            reqwest={"cpu": 6, "rate": 50},
            h2load={"cpu": 1, "rate": 999},
        )
        self.assertEqual(
            entries("h2-get/canned", measured),
            [
                ("h2-get", "queue", "cpu", "reqwest", 3, 2),
                ("h2-get", "queue", "rate", "libcurl", 0.5, 2),
            ],
        )

    def test_scaling_and_variants_are_named_in_the_metric(self):
        measured = result(weft={"memory": 20}, weft_quarter={"memory": 10})
        self.assertEqual(
            entries("upload/h1", measured),
            [("upload", "execute", "memory/scaling/h1", "weft-quarter", 0.5, 0.9)],
        )

    def test_a_loss_is_plain(self):
        measured = result(weft={"cpu": 4}, okhttp={"cpu": 2})
        text = tables.verdicts(results.ratios(ROW["h2-enqueue"], measured))
        self.assertIn("0 of 1", text)
        self.assertIn("**missed**, **behind**", text)

    def test_a_win_over_a_cold_jvm_says_so(self):
        measured = result(weft={"cpu": 1}, okhttp={"cpu": 40, "compiling": 0.3})
        text = tables.verdicts(results.ratios(ROW["h2-enqueue"], measured))
        self.assertIn("met, peer still compiling", text)

    def test_the_server_is_the_bottleneck_when_it_is_busy_and_the_busier(self):
        measured = result(
            a={"server": 0.9, "client": 0.5}, b={"server": 0.9}, c={"server": 0.5, "client": 0.2}
        )
        self.assertEqual([measured.server_bound(name) for name in "abc"], [True, False, False])

    def test_rows_name_only_known_drivers(self):
        for row in ROWS:
            self.assertLessEqual({*row.entrants}, {*DRIVERS, *NATIVE, *row.resized}, row.key)


class Report(unittest.TestCase):
    def setUp(self):
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = self.directory / "page.md"
        self.measured = result(weft={"cpu": 2}, okhttp={"cpu": 10})

    def test_partial_runs_add_up_and_the_latest_wins(self):
        path = self.directory / "results.json"
        newer = replace(self.measured, date="2021-01-01")
        results.merge(path, {"far": newer, "gzip": self.measured})
        results.merge(path, {"far": self.measured, "cold": self.measured, "gzip": newer})
        self.assertEqual(results.load(path), {"far": newer, "gzip": newer, "cold": self.measured})

    def test_only_the_text_between_the_markers_changes(self):
        self.page.write_text(f"before\n{report.BEGIN}\nstale\n{report.END}\nafter\n")
        report.write(self.page, {"h2-enqueue": self.measured})
        text = self.page.read_text()
        self.assertRegex(text, r"(?s)^before\n.*\| 5\.00 .*Not measured: h2-get.*\nafter\n$")
        self.assertNotIn("stale", text)
        picture = ElementTree.parse(self.page.with_suffix(".svg"))
        self.assertIn("5.00x okhttp", picture.getroot().itertext())
        report.write(self.page, {"h2-enqueue": self.measured})
        self.assertEqual(self.page.read_text(), text)

    def test_a_page_without_markers_is_left_alone(self):
        self.page.write_text("mine\n")
        with self.assertRaises(BenchError):
            report.write(self.page, {"h2-enqueue": self.measured})
        self.assertEqual(self.page.read_text(), "mine\n")
