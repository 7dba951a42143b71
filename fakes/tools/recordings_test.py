"""Compares the stand-in for nvidia-smi with what the real one printed.

docs/nvidia-smi.md describes the method and gives the figures that this prints.
"""

import csv
import re
import shlex
from collections import Counter
from xml.etree import ElementTree

from tools.testing import harness, simulated

# What differs from one moment to the next, by its place in any of the views.
READING = re.compile(
    r"timestamp|latest.duration|time.run|replay|[tr]x.(throughput|util)|fan|pstate"
    r"|(performance|power).state|clocks.(event|throttle).reasons(?!\.supported)"
    r"|[/.](used|free)\b|utilization|(encoder|fbc).stats|ecc.errors|retired.pages"
    r"|remapped.rows|recovery.action|reset.status|voltage|power.draw"
    r"|(?<![^/])clocks(/|\.current)|link.*current|current.link"
    r"|temperature\.|(current|gpu) (t.limit )?temp$|(gpu|memory)_temp(_tlimit)?$",
    re.IGNORECASE,
)
CLOCK_LISTS = "lists of clocks in XML"
# The publishers have changed these.
EDITED = {
    ("a100-mig-535", "/attached_gpus"),
    ("rtx3090-525", "/gpu/gpu_part_number"),
    ("rtx3090-525", "/gpu/inforom_version/img_version"),
    ("rtx3090-525", "/gpu/pci/pci_device_id"),
    ("rtx3090-525", "/gpu/pci/pci_sub_system_id"),
}
# The views that tell of a GPU, by the start of their commands.
VIEWS = {
    "-q -x": "XML",
    "-x -q": "XML",
    "-a": "-q",
    "-q": "-q",
    "--query-gpu": "CSV",
    "topo -m": "topo -m",
    "-L": "-L, nvlink -s, --version",
    "nvlink -s": "-L, nvlink -s, --version",
    "--version": "-L, nvlink -s, --version",
}
TABLE_ROWS = [
    r"\| NVIDIA-SMI (?P<tool>\S+) .*?: (?P<driver>\S+) .*: (?P<cuda>\S+) +\|",
    (
        r"\| +(?P<index>\d+)  (?P<name>.*?) +(?P<mode>\S+) +\| +(?P<address>\S+:\S+)"
        r" +(?P<display>\S+) \| +(?P<ecc_errors>\S+) \|"
    ),
    (
        r"\| *(?P<fan>\S+) +(?P<gpu_temp>\S+) +(?P<pstate>P\d+) +(?P<power_draw>\S+) /"
        r" +(?P<cap>\S+) +\| +(?:(?P<used>\S+) / +)?(?P<total>.*?) +\|"
        r" +(?P<utilization>\S+) +(?P<compute_mode>.*) \|"
    ),
    r"\| +\| +\| +(?P<mig>[^M ]\S*) \|",
    (
        r"\|(?P<instance>(?: +\d+){4}) +\| +(?P<used>\S+) / +(?P<total>\S+) +\|"
        r" *(?P<units>\d+) +(?P<ecc_errors>\S+) \|(?P<engines>.*)\|"
    ),
    r"\| +\| +(?P<used>\S+) / +(?P<bar1>\S+) +\| +\| +\|",
]


def numbered(pairs):
    """Keys each value by its path and by how often that path has come before."""
    seen = Counter()
    fields = {}
    for path, value in pairs:
        fields[path, seen[path]] = value
        seen[path] += 1
    return fields


def report_fields(text):
    path = []
    for line in filter(str.strip, text.splitlines()):
        label, colon, value = line.partition(" :")
        name = re.sub(r"^GPU [\dA-F]+:.*", "GPU", label.strip())
        path[(len(label) - len(label.lstrip())) // 4 :] = [name]
        if colon and "Processes" not in path:
            yield "/".join(path), value.strip()


def xml_fields(element, path=""):
    for child in element:
        if len(child) == 0 and not child.tag.endswith("processes"):
            yield f"{path}/{child.tag}", (child.text or "").strip()
        elif not child.tag.endswith("processes"):
            yield from xml_fields(child, f"{path}/{child.tag}")


def csv_fields(text):
    header, *rows = (line.split(", ") for line in text.splitlines() if line)
    for row in rows:
        yield from zip(header, row, strict=True)


def table_fields(text):
    for line in text.partition("| Processes:")[0].splitlines():
        for row in filter(None, (re.fullmatch(row, line) for row in TABLE_ROWS)):
            yield from ((f"/{name}", value) for name, value in row.groupdict().items())


def topology_fields(text):
    lines = re.sub("\x1b\\[\\dm", "", text).splitlines()
    for line in lines[1:]:
        if line.startswith("GPU"):
            cells = line.replace("\t\tN/A", "\tN/A").split("\t")
            yield from zip(lines[0].split("\t")[1:], cells[1:], strict=False)


def fields_of(view, text):
    if view == "XML":
        return numbered(xml_fields(ElementTree.fromstring(text)))
    readers = {
        "table": table_fields,
        "-q": report_fields,
        "CSV": csv_fields,
        "topo -m": topology_fields,
    }
    if view in readers:
        return numbered(readers[view](text))
    return numbered(("line", line) for line in text.splitlines() if line)


def shape(value):
    """A reading without its figures, which leaves its unit or its "N/A"."""
    return value and re.sub(
        r"-?(0x)?\d[\dA-F]*|Not ", "", re.sub(r"\w{3} \w{3} +", "", value)
    )


def frame(table):
    """The table without its date, its readings and the rows of its processes."""
    gpus, _, processes = table[table.index("+--") :].partition("| Processes:")
    meter = r" *(\d+(%|C|W(?= /)|MiB(?= /))|P\d+)"
    blanked = re.sub(meter, lambda found: "#" * len(found[0]), gpus)
    return blanked.splitlines() + processes.splitlines()[:4]


def recorded_views(folder):
    """Each view of a machine at rest: its kind, its arguments and its file."""
    with (folder / "commands.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    for row in rows:
        program, _, arguments = row["command"].partition(" |")[0].partition(" ")
        kinds = [view for start, view in VIEWS.items() if arguments.startswith(start)]
        path = folder / row["file"]
        is_view = program == "nvidia-smi" and (kinds or not arguments)
        if (
            is_view
            and path.parent == folder
            and "ERROR: Option" not in path.read_text()
        ):
            yield (kinds or ["table"])[0], shlex.split(arguments, comments=True), path


def folders():
    return sorted(
        path.parent for path in (harness.corpus() / "recordings").glob("*/commands.tsv")
    )


class Tally:
    def __init__(self):
        self.equal = Counter()
        self.total = Counter()
        self.misses = []

    def add(self, view, source, real, twin):
        for key, value in real.items():
            own = twin.get(key)
            if READING.search(key[0].partition(" [")[0]):
                row, is_equal = (
                    "readings, by their form",
                    key in twin and shape(own) == shape(value),
                )
            else:
                row = CLOCK_LISTS if "supported_clocks" in key[0] else view
                is_equal = own == value
            self.total[row] += 1
            self.equal[row] += is_equal
            if not is_equal:
                self.misses.append((row, key[0], source, value, own))

    def show(self, title):
        fixed = [row for row in self.total if not row.startswith("readings")]
        groups = {row: [row] for row in sorted(self.total)} | {
            "all that do not change": fixed,
        }
        print(f"\n{title}")
        for name, rows in groups.items():
            equal, total = (
                sum(count[row] for row in rows) for count in (self.equal, self.total)
            )
            print(f"| {name} | {equal:,} of {total:,} | {equal / total:.2%} |")
        examples = {miss[:2]: miss[2:] for miss in self.misses}
        for (row, path), count in sorted(
            Counter(miss[:2] for miss in self.misses).items()
        ):
            print(f"  {count} differ: {row}: {path}: {examples[row, path]}")

    def unexplained(self):
        return [
            miss
            for miss in self.misses
            if not miss[0].startswith("readings") and (miss[2], miss[1]) not in EDITED
        ]


class RecordingsTest(simulated.TestCase):
    maxDiff = None

    def smi(self, machine, *arguments):
        return self.output(self.on(machine, "nvidia-smi", *arguments))

    def compare(self, tally, machine, view, arguments, path):
        real = fields_of(view, path.read_text())
        self.assertTrue(real, path)
        tally.add(
            view, path.parent.name, real, fields_of(view, self.smi(machine, *arguments))
        )

    def test_each_folder_gives_its_recorded_views(self):
        tally = Tally()
        for folder in folders():
            for view in recorded_views(folder):
                self.compare(tally, folder, *view)
        tally.show("From each machine's folder:")
        self.assertGreater(sum(tally.total.values()), 20000)
        self.assertEqual(tally.unexplained(), [])

    def test_the_report_alone_gives_the_table_and_the_csv(self):
        tally = Tally()
        for folder in folders():
            report = folder / "nvidia-smi-q.txt"
            for view in recorded_views(folder):
                if view[0] in ("table", "CSV") and report.exists():
                    self.compare(tally, report, *view)
        tally.show("From -q alone:")
        self.assertGreater(tally.total["table"], 400)
        self.assertEqual(tally.unexplained(), [])

    def test_the_xml_alone_gives_the_table_and_the_csv(self):
        """No machine has XML beside another view, so the XML itself is the answer."""
        names = {
            "name": "product_name",
            "uuid": "uuid",
            "pci.bus_id": "pci/pci_bus_id",
            "vbios_version": "vbios_version",
            "memory.total": "fb_memory_usage/total",
            "memory.used": "fb_memory_usage/used",
            "clocks.max.sm": "max_clocks/sm_clock",
            "compute_mode": "compute_mode",
            "pstate": "performance_state",
        }
        reports = sorted((harness.corpus() / "recordings").glob("*/*q-x.xml"))
        self.assertGreaterEqual(len(reports), 12)
        for report in reports:
            gpus = ElementTree.parse(report).findall("gpu")
            query = f"--query-gpu={','.join(names)}"
            self.assertEqual(
                self.smi(report, query, "--format=csv,noheader").splitlines(),
                [
                    ", ".join(gpu.findtext(path) for path in names.values())
                    for gpu in gpus
                ],
            )
            table = fields_of("table", self.smi(report))
            for i, gpu in enumerate(gpus):
                self.assertIn(
                    table["/name", i].removesuffix("..."), gpu.findtext("product_name")
                )
                for name, path in [
                    ("/address", "pci/pci_bus_id"),
                    ("/total", "fb_memory_usage/total"),
                    ("/gpu_temp", "temperature/gpu_temp"),
                    ("/fan", "fan_speed"),
                ]:
                    self.assertEqual(
                        table[name, i], gpu.findtext(path).replace(" ", "")
                    )

    def test_a_machines_own_xml_gives_its_recorded_table_and_csv(self):
        tally = Tally()
        for folder in folders():
            if not (folder / "nvidia-smi-q.txt").exists():
                continue
            report = self.tmp / f"{folder.name}.xml"
            report.write_text(self.smi(folder, "-q", "-x"))
            for view in recorded_views(folder):
                if view[0] in ("table", "CSV"):
                    self.compare(tally, report, *view)
        tally.show("From the stand-in's XML alone:")
        self.assertEqual(tally.unexplained(), [])

    def test_each_table_has_its_recorded_frame(self):
        for table in sorted((harness.corpus() / "recordings").glob("*/nvidia-smi.txt")):
            with self.subTest(table.parent.name):
                self.assertEqual(
                    frame(self.smi(table.parent)), frame(table.read_text())
                )

    def test_each_report_has_its_recorded_labels_in_their_columns(self):
        def labels(text):
            text = re.sub(r"(?m)^    Processes.*\n(        .*\n)*", "", text)
            return [line.partition(" :")[0] for line in text.strip().splitlines()]

        for report in sorted(
            (harness.corpus() / "recordings").glob("*/nvidia-smi-q.txt")
        ):
            with self.subTest(report.parent.name):
                self.assertEqual(
                    labels(self.smi(report, "-q")), labels(report.read_text())
                )

    def test_each_xml_report_has_its_recorded_elements_in_order(self):
        def paths(text):
            fields = xml_fields(ElementTree.fromstring(text))
            return [path for path, _ in fields]

        for report in sorted((harness.corpus() / "recordings").glob("*/*q-x.xml")):
            with self.subTest(report.parent.name):
                self.assertEqual(
                    paths(self.smi(report, "-q", "-x")), paths(report.read_text())
                )

    def test_every_recorded_field_and_alias_can_be_queried(self):
        def names(text):
            return {
                name
                for line in re.findall(r'(?m)^"\S+"(?: or "\S+")*$', text)
                for name in re.findall(r'"(\S+)"', line)
            }

        own = names(self.smi("h100", "--help-query-gpu"))
        for page in (harness.corpus() / "recordings").glob("*/help-query-gpu.txt"):
            self.assertEqual(names(page.read_text()) - own, set())
        rows = self.smi("h100", f"--query-gpu={','.join(own)}").splitlines()
        self.assertEqual([row.count(", ") + 1 for row in rows], [len(own)] * 2)


if __name__ == "__main__":
    harness.main()
