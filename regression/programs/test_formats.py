"""Reports as JSON, SARIF, JUnit and HTML, each read back by an independent parser; and `dvm report`."""

import json
import shutil
import unittest
from html.parser import HTMLParser
from typing import Any
from urllib.parse import unquote

import attr
import jsonschema
import junitparser
import sarif_om
from command_test import INPUTS, LOST_ACTUAL, SOLVER, CommandTest, line_of, main, place_of
from harness import MPIRUN, ROOT, Json, Workspace

SCHEMA = json.loads((ROOT / "packaging" / "report.schema.json").read_text())
ALL_FORMATS = ("--sarif", "report.sarif", "--junit", "report.xml", "--html", "report.html")
RELAX = "region in(u, source)"
MARKUP = """<script>document.title="owned"<&lt;]]>'{0}%s"""

# The library has a class for each of SARIF's objects, but does not say which member holds which.
SARIF_CLASSES = {
    "runs": sarif_om.Run,
    "tool": sarif_om.Tool,
    "driver": sarif_om.ToolComponent,
    "rules": sarif_om.ReportingDescriptor,
    "shortDescription": sarif_om.MultiformatMessageString,
    "invocations": sarif_om.Invocation,
    "toolExecutionNotifications": sarif_om.Notification,
    "results": sarif_om.Result,
    "locations": sarif_om.Location,
    "physicalLocation": sarif_om.PhysicalLocation,
    "artifactLocation": sarif_om.ArtifactLocation,
    "fixes": sarif_om.Fix,
    "artifactChanges": sarif_om.ArtifactChange,
    "replacements": sarif_om.Replacement,
    **dict.fromkeys(("message", "description"), sarif_om.Message),
    **dict.fromkeys(("region", "deletedRegion"), sarif_om.Region),
    **dict.fromkeys(("snippet", "insertedContent"), sarif_om.ArtifactContent),
}


def sarif_object(kind: type | None, value: Any) -> Any:
    """Raises an error if a member is unknown to SARIF 2.1.0, or a required one is missing."""
    if kind is None:
        return value
    if isinstance(value, list):
        return [sarif_object(kind, item) for item in value]
    names = {field.metadata["schema_property_name"]: field.name for field in attr.fields(kind)}
    return kind(**{names[key]: sarif_object(SARIF_CLASSES.get(key), item) for key, item in value.items()})


def closed(schema: Any) -> Any:
    """Forbids undescribed members. The schema lets later versions add some, but this version must write none."""
    if not isinstance(schema, dict):
        return schema
    return {key: closed(item) for key, item in schema.items()} | (
        {"additionalProperties": False} if "properties" in schema else {}
    )


class Page(HTMLParser):
    def __init__(self, source: str) -> None:
        super().__init__()
        self.elements: list[tuple[str, dict[str, str | None]]] = []
        self.text = ""
        self.feed(source)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data: str) -> None:
        self.text += data

    def having(self, attribute: str) -> list[dict[str, str | None]]:
        return [attributes for _, attributes in self.elements if attribute in attributes]

    def cells(self) -> list[tuple[int, ...]]:
        return [tuple(int(cell[key] or "") for key in ("x", "y", "width", "height")) for cell in self.having("opacity")]


class FormatTest(CommandTest):
    def report(self, status: int, *arguments: str, **settings: str) -> Json:
        outcome, report = self.shell.compare(*ALL_FORMATS, *arguments, **settings)
        outcome.exits(status)
        jsonschema.validate(report, closed(SCHEMA))
        return report

    def sarif(self) -> Any:
        [run] = sarif_object(sarif_om.SarifLog, json.loads(self.shell.read("report.sarif"))).runs
        return run

    def junit(self) -> dict[str, list[type]]:
        [suite] = junitparser.JUnitXml.fromfile(str(self.folder / "report.xml"))
        stated = (suite.tests, suite.failures, suite.errors, suite.skipped)
        suite.update_statistics()
        self.assertEqual(stated, (suite.tests, suite.failures, suite.errors, suite.skipped))
        return {case.name: [type(result) for result in case.result] for case in suite}

    def page(self) -> Page:
        return Page(self.shell.read("report.html"))


class Formats(FormatTest):
    sources = [SOLVER]

    def test_sarif_gives_the_place_and_a_fix_that_works(self) -> None:
        self.report(1, "solver.c", LOSE_ACTUAL="2")
        run = self.sarif()
        [result] = run.results
        place = result.locations[0].physical_location
        self.assertEqual((result.rule_id, result.level), ("missing-actual", "error"))
        self.assertEqual(run.tool.driver.rules[result.rule_index].id, result.rule_id)
        self.assertEqual((place.artifact_location.uri, place.region.start_line), ("solver.c", line_of(SOLVER, RELAX)))

        [change] = result.fixes[0].artifact_changes
        lines = SOLVER.read_text().splitlines(keepends=True)
        for edit in reversed(change.replacements):
            lines[edit.deleted_region.start_line - 1 : edit.deleted_region.end_line - 1] = [edit.inserted_content.text]
        self.write(change.artifact_location.uri, "".join(lines))
        self.shell.dvm("cmph", "solver.c", LOSE_ACTUAL="2").exits(0)

    def test_sarif_paths_start_at_the_top_of_the_repository(self) -> None:
        self.write(".git/HEAD", "")
        self.write("src/solver.c", SOLVER.read_text())
        (self.folder / "build").mkdir()
        inner = Workspace(self.folder / "build", DVMH_DEVICE=self.device)
        inner.dvm("cmph", "--sarif", "../report.sarif", "../src/solver.c", LOSE_ACTUAL="2").exits(1)
        [result] = self.sarif().results
        self.assertEqual(result.locations[0].physical_location.artifact_location.uri, "src/solver.c")
        self.assertEqual(result.fixes[0].artifact_changes[0].artifact_location.uri, "src/solver.c")

    def test_junit_has_the_run_each_finding_and_each_region(self) -> None:
        self.report(1, "./solver", LOSE_ACTUAL="2")
        self.assertEqual(
            self.junit(),
            {
                "the run is complete": [],
                f"{place_of(SOLVER, RELAX)}: missing-actual of source": [junitparser.Failure],
                f"{place_of(SOLVER, RELAX)} is compared": [],
                f"{place_of(SOLVER, 'in(next')} is compared": [],
                f"{place_of(SOLVER, 'out(spare)')} is compared": [junitparser.Skipped],
            },
        )

    def test_no_format_shows_an_incomplete_run_as_passed(self) -> None:
        for status, program in ((3, "./solver"), (2, "./absent")):
            with self.subTest(program):
                self.report(status, program, STATUS="5")
                self.assertFalse(self.sarif().invocations[0].execution_successful)
                self.assertEqual(self.junit()["the run is complete"], [junitparser.Error])
                self.assertIn("dvm cmph: incomplete", self.page().text)

    def test_a_waived_finding_shows_with_its_reason(self) -> None:
        self.report(0, "--waive", "variable=source,reason=known, and harmless", "./solver", LOSE_ACTUAL="2")
        run = self.sarif()
        self.assertEqual(run.results, [])
        notifications = [note.message.text for note in run.invocations[0].tool_execution_notifications]
        self.assertIn(f"waived: {place_of(SOLVER, RELAX)}: missing-actual of source: known, and harmless", notifications)
        self.assertEqual(self.junit()[f"{place_of(SOLVER, RELAX)}: missing-actual of source"], [junitparser.Skipped])
        self.assertIn("known, and harmless", self.page().text)

    def test_the_html_has_source_fix_map_and_coverage_and_is_self_contained(self) -> None:
        self.report(1, "./solver", LOSE_ACTUAL="2")
        page = self.page()
        for words in ("fail: 1 error", "reduction(max(change))", "+#pragma dvm actual(source", "never ran"):
            self.assertIn(words, page.text)
        self.assertEqual(page.cells(), [(5, 3, 1, 1)])
        self.assertEqual(page.having("src") + page.having("href"), [])

    def test_the_html_charts_the_largest_error_over_executions(self) -> None:
        self.shell.dvm("cmph", "--record", "golden", "./solver").exits(0)
        self.report(0, "--against", "golden", "--tolerance", "absolute=0.01", "./solver", HEAT="3", BY="1e-3")
        self.assertRegex(self.page().text, r"execution 3: 0\.001execution 4: 0\.0015execution 5: ")
        self.assertNotIn("execution 2:", self.page().text)

    def test_the_html_folds_hundreds_of_findings_and_escapes_their_lines(self) -> None:
        report = self.report(1, "./solver", LOSE_ACTUAL="2")
        [first] = report["findings"]
        names = {"message": MARKUP, "procedure": MARKUP, "fix": [], "remedies": []}
        report["findings"] = [first | names | {"line": n + 1, "storage": f"array {n % 30}"} for n in range(2010)]
        self.write("many.json", json.dumps(report))
        self.shell.dvm("report", "--html", "report.html", "many.json").exits(1)
        page = self.page()
        tags = [tag for tag, _ in page.elements]
        self.assertEqual((tags.count("article"), tags.count("script")), (5, 0))
        self.assertIn("2010 missing-actual errors", page.text)
        self.assertEqual(page.text.count(MARKUP), 2 * 2000)
        self.assertIn("10 more are in the JSON report", page.text)


class Slices(FormatTest):
    def test_a_volume_is_drawn_in_slices_even_if_its_set_is_scattered(self) -> None:
        report = self.report(1, str(INPUTS / "volumes.c"))
        self.assertEqual([finding["variable"] for finding in report["findings"]], ["faces", "specks"])
        self.assertEqual([finding["indices"]["exact"] for finding in report["findings"]], [True, False])
        labels = [figure["aria-label"] for figure in self.page().having("aria-label")]
        self.assertEqual(labels, ["faces[0][↓][→]", "faces[7][↓][→]", "specks[2][↓][→]", "specks[3][↓][→]"])
        self.assertEqual(self.page().cells()[:2], [(0, 0, 40, 30)] * 2)
        self.assertEqual(
            sum(width * height for _, _, width, height in self.page().cells()[2:]),
            report["findings"][1]["indices"]["count"],
        )
        report["findings"] = report["findings"][:1]
        report["findings"][0]["indices"]["boxes"] = [[[1, 6, 1], [0, 0, 1], [0, 39, 1]]]
        self.write("wall.json", json.dumps(report))
        self.shell.dvm("report", "--html", "report.html", "wall.json").exits(1)
        self.assertEqual([figure["aria-label"] for figure in self.page().having("aria-label")], ["faces[1:6][↓][→]"])


class Text(FormatTest):
    NAME = MARKUP + " тепло.c"

    def setUp(self) -> None:
        super().setUp()
        self.write(self.NAME, LOST_ACTUAL.read_text().replace("local(next)", f"local(next) // </pre>{MARKUP}\x01"))

    def test_markup_in_names_and_source_lines_is_escaped(self) -> None:
        [finding] = self.report(1, self.NAME)["findings"]
        self.assertEqual(finding["file"], self.NAME)
        place = self.sarif().results[0].locations[0].physical_location
        self.assertEqual(unquote(place.artifact_location.uri), self.NAME)
        self.assertIn(MARKUP, place.region.snippet.text)
        self.assertIn(f"{self.NAME}:{finding['line']}: missing-actual of u", self.junit())
        pages = [self.page()]
        with self.subTest("in a browser"):
            pages.append(self.page_in_browser())
        for page in pages:
            self.assertIn("dvm cmph: fail", page.text)
            self.assertIn(f"{self.NAME}:{finding['line']}", page.text)
            self.assertIn(f"// </pre>{MARKUP}", page.text)
            self.assertNotIn("script", [tag for tag, _ in page.elements])
            self.assertEqual(page.cells(), [(0, 0, 64, 1)])

    def page_in_browser(self) -> Page:
        if shutil.which("chromium") is None:
            raise unittest.SkipTest("Chromium is not installed")
        offline = (
            "--disable-background-networking",
            "--disable-component-update",
            "--host-resolver-rules=MAP * ~NOTFOUND",
        )
        browser = ("chromium", "--headless", "--no-sandbox", "--disable-gpu", "--user-data-dir=profile", *offline)
        return Page(self.shell.call(*browser, "--dump-dom", (self.folder / "report.html").as_uri()).exits(0).out)


class SavedReports(FormatTest):
    sources = [SOLVER, INPUTS / "mpi_endings.c"]

    def save(self, name: str, **settings: str) -> None:
        self.shell.dvm("cmph", "--json", name, "./solver", **settings)

    def test_converting_gives_what_the_run_itself_wrote(self) -> None:
        printed = self.shell.dvm("cmph", "--json", "saved.json", *ALL_FORMATS, "./solver", LOSE_ACTUAL="2").err
        first = [self.shell.read(name) for name in ("saved.json", *ALL_FORMATS[1::2])]
        self.shell.dvm("report", "--json", "again.json", *ALL_FORMATS, "saved.json").exits(1)
        self.assertEqual([self.shell.read(name) for name in ("again.json", *ALL_FORMATS[1::2])], first)
        self.assertEqual(self.shell.dvm("report", "saved.json").exits(1).out, printed)

    def test_merged_runs_add_their_coverage_but_any_failure_remains(self) -> None:
        self.save("plain.json")
        self.save("spare.json", SPARE="1")
        self.save("failed.json", STATUS="5")
        self.save("faulty.json", LOSE_ACTUAL="2")
        self.shell.dvm("report", "--require-all", "plain.json").exits(2)
        self.assertIn(
            "compared 25 of 25", self.shell.dvm("report", "--require-all", "plain.json", "spare.json").exits(0).out
        )
        self.assertIn("failed.json", self.shell.dvm("report", "plain.json", "failed.json").exits(3).out)
        self.shell.dvm("report", "faulty.json", "plain.json").exits(1)
        self.shell.dvm("report", "--waive", "variable=source,reason=known", "faulty.json", "plain.json").exits(0)

    def test_a_run_under_mpirun_is_merged_from_its_folder(self) -> None:
        for folder, arguments, status in (("faulty", "well stale", 1), ("clean", "well", 0)):
            self.shell.call(
                *MPIRUN, "2", "./mpi_endings", *arguments.split(), DVMH_COMPARE_DEBUG="1", DVMH_REPORT_DIR=folder
            )
            self.assertIn("summed over 2 processes", self.shell.dvm("report", folder).exits(status).out)
        [second] = self.folder.glob("clean/1-*.json")
        jsonschema.validate(json.loads(second.read_text()), closed(SCHEMA))
        second.unlink()
        self.assertIn("only 1 of 2 processes reported", self.shell.dvm("report", "clean").exits(3).out)

    def test_a_bad_report_is_named_and_an_input_is_never_overwritten(self) -> None:
        self.save("saved.json")
        saved = self.shell.read("saved.json")
        self.write("cut.json", saved[:200])
        (self.folder / "empty").mkdir()
        for name in ("cut.json", "absent.json", "solver.c", "empty"):
            self.assert_stops_with_one_message(self.shell.dvm("report", "saved.json", name).exits(2), name)
        self.assert_stops_with_one_message(
            self.shell.dvm("report", "--html", "./saved.json", "saved.json").exits(2), "replace"
        )
        self.assertEqual(self.shell.read("saved.json"), saved)

    def test_reports_of_format_1_still_open(self) -> None:
        for name, words in (("report.json", "waived: solver.c"), ("least.json", "128 elements differ: u[0][0:63]")):
            with self.subTest(name):
                saved = INPUTS / "format-1" / name
                jsonschema.validate(json.loads(saved.read_text()), SCHEMA)
                self.assertIn(words, self.shell.dvm("report", *ALL_FORMATS, saved).exits(1).err)
                self.assertIn("fail: 1 error", self.page().text)


if __name__ == "__main__":
    main()
