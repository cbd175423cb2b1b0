"""The faults that make Excel offer to repair a file. This shares no code with the product's reader or editor."""

import io
import math
import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from openpyxl.utils import get_column_letter, range_boundaries

ORDERS = {
    "worksheet": "sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection "
    "protectedRanges scenarios autoFilter sortState dataConsolidate customSheetViews mergeCells phoneticPr "
    "conditionalFormatting dataValidations hyperlinks printOptions pageMargins pageSetup headerFooter rowBreaks "
    "colBreaks customProperties cellWatches ignoredErrors smartTags drawing legacyDrawing legacyDrawingHF drawingHF "
    "picture oleObjects controls webPublishItems tableParts extLst",
    "workbook": "fileVersion fileSharing workbookPr workbookProtection bookViews sheets functionGroups "
    "externalReferences definedNames calcPr oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes "
    "webPublishing fileRecoveryPr webPublishObjects extLst",
    "styleSheet": "numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst",
    "table": "autoFilter sortState tableColumns tableStyleInfo extLst",
    "sheetPr": "tabColor outlinePr pageSetUpPr",
    "sheetView": "pane selection pivotSelection extLst",
    "dxf": "font numFmt fill alignment border protection extLst",
    "c": "f v is extLst",
}
REPEATABLE = {"cols", "conditionalFormatting", "selection", "pivotSelection", "fileRecoveryPr"}
MAIN = re.compile(r"\{http://(schemas.openxmlformats.org/spreadsheetml/2006|purl.oclc.org/ooxml/spreadsheetml)/main}")
Faults = Iterator[str]


def assert_sound(source: Path | str | bytes) -> None:
    found = faults(source if isinstance(source, bytes) else Path(source).read_bytes())
    assert not found, "; ".join(found[:10])


def faults(data: bytes) -> list[str]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
        parts = {name: archive.read(name) for name in names}
    found = [] if _unique(name.lower() for name in names) else ["a part is there twice"]
    trees = {}
    for name, content in parts.items():
        if name.endswith((".xml", ".rels")):
            try:
                trees[name] = _parse(content)
            except ElementTree.ParseError as error:
                return [f"{name} is not well-formed: {error}"]
            found += [f"{name}: {fault}" for fault in (*_order(trees[name]), *_prefixes(content))]
    return found + (list(_links(parts, trees)) or list(_Workbook(trees).faults()))


def _parse(content: bytes) -> Element:
    root = ElementTree.fromstring(content)
    for node in root.iter():
        node.tag = MAIN.sub("", node.tag)
    return root


def _unique(items: Iterable[object]) -> bool:
    listed = list(items)
    return len(listed) == len(set(listed))


def _order(root: Element) -> Faults:
    for node in root.iter():
        if node.tag in ORDERS and len(node):
            order = ORDERS[node.tag].split()
            tags = [child.tag for child in node if not child.tag.startswith("{")]
            if not set(tags) <= set(order) or tags != sorted(tags, key=order.index):
                yield f"children of {node.tag} are out of order"
            if not _unique(tag for tag in tags if tag not in REPEATABLE):
                yield f"a child of {node.tag} is repeated"
        if node.tag in ("cols", "mergeCells", "dataValidations", "conditionalFormatting") and not len(node):
            yield f"{node.tag} is empty"


def _prefixes(content: bytes) -> Faults:
    for listed in re.findall(rb'(?::Ignorable|<mc:Choice[^>]* Requires)="([^"]*)"', content):
        yield from (f"prefix {name!r} is not declared" for name in listed.split() if b"xmlns:%s=" % name not in content)


def _targets(trees: dict[str, Element], part: str) -> dict[str, tuple[str, str]]:
    """A part's links by id, as their kind and their target; an outside target is empty."""
    folder, name = posixpath.split(part)
    return {
        link.attrib["Id"]: (
            link.attrib["Type"].rpartition("/")[2],
            ""
            if link.get("TargetMode") == "External" or link.attrib["Target"].startswith("#")
            else posixpath.normpath(posixpath.join("/", folder, unquote(link.attrib["Target"])))[1:],
        )
        for link in trees.get(posixpath.join(folder, "_rels", f"{name}.rels"), ())
    }


def _link_ids(node: Element) -> list[str]:
    return [value for name, value in node.items() if name.endswith("relationships}id") and value]


def _links(parts: dict[str, bytes], trees: dict[str, Element]) -> Faults:
    types = trees["[Content_Types].xml"]
    overrides = [entry.attrib["PartName"][1:] for entry in types if "PartName" in entry.attrib]
    extensions = {entry.get("Extension", "").lower() for entry in types}
    if not _unique(overrides):
        yield "a content type is given twice"
    yield from (f"the content type of {name} names no part" for name in overrides if name not in parts)
    for name in ("", *parts):
        if name and name not in overrides and name.rpartition(".")[2].lower() not in extensions | {"xml"}:
            yield f"{name} has no content type"
        if name.endswith(".rels") and not _unique(link.get("Id") for link in trees[name]):
            yield f"{name} repeats an id"
        targets = _targets(trees, name)
        for kind, target in targets.values():
            if target and target not in parts:
                yield f"{name} links to the missing {target}"
            elif kind in ("worksheet", "styles", "table", "sharedStrings") and target not in overrides:
                yield f"{target} has no content type"
        used = {identifier for node in trees[name].iter() for identifier in _link_ids(node)} if name in trees else set()
        yield from (f"{name} uses the missing link {identifier}" for identifier in used - targets.keys())


def _box(reference: str) -> tuple[int, int, int, int]:
    left, top, right, bottom = range_boundaries(reference)
    return left or 1, top or 1, right or 16_384, bottom or 1_048_576


def _overlap(one: str, other: str) -> bool:
    a, b = _box(one), _box(other)
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]


def _decoded(text: str) -> str:
    return re.sub("_x([0-9a-fA-F]{4})_", lambda code: chr(int(code[1], 16)), text)


def _text(item: Element) -> str:
    return _decoded("".join(run.text or "" for run in (*item.iterfind("t"), *item.iterfind("r/t"))))


class _Workbook:
    def __init__(self, trees: dict[str, Element]) -> None:
        self.trees = trees
        part = dict(_targets(trees, "").values())["officeDocument"]
        self.root, self.links = trees[part], _targets(trees, part)
        linked = {kind: trees[target] for kind, target in self.links.values() if target in trees}
        self.styles = linked.get("styles", Element("styleSheet"))
        self.strings = [_text(item) for item in linked.get("sharedStrings", Element("sst")).iterfind("si")]
        self.chain = linked.get("calcChain", Element("calcChain"))
        self.tabs = self.root.findall("sheets/sheet")
        self.formats = max(1, self.count("cellXfs"))

    def count(self, tag: str) -> int:
        return len(self.styles.findall(f"{tag}/*"))

    def faults(self) -> Faults:
        yield from self.names()
        yield from self.style_sheet()
        formulas = set()
        for tab in self.tabs:
            kind, part = self.links[_link_ids(tab)[0]]
            if kind == "worksheet":
                cells: dict[str, Element] = {}
                found = [*self.rows(self.trees[part], cells), *self.sheet(part, cells)]
                yield from (f"{tab.get('name')}: {fault}" for fault in found)
                formulas |= {(tab.get("sheetId"), at) for at, cell in cells.items() if cell.find("f") is not None}
        sheet = None
        for link in self.chain:
            if (sheet := link.get("i", sheet), link.get("r")) not in formulas:
                yield f"calcChain names {link.get('r')}, which has no formula"

    def names(self) -> Faults:
        sheets = [_decoded(tab.attrib["name"]) for tab in self.tabs]
        if not _unique(map(str.lower, sheets)) or not _unique(tab.get("sheetId") for tab in self.tabs):
            yield "a sheet name or id is repeated"
        yield from (
            f"sheet name {name!r}" for name in sheets if not re.fullmatch(r"(?!')[^\\/?*:\[\]]{1,31}(?<!')", name)
        )
        if all(tab.get("state", "visible") != "visible" for tab in self.tabs):
            yield "no sheet is visible"
        defined = self.root.findall("definedNames/definedName")
        if not _unique((name.attrib["name"].lower(), name.get("localSheetId")) for name in defined):
            yield "a defined name is repeated"
        for node in defined:
            name = node.attrib["name"]
            like_a_cell = re.fullmatch(r"([A-Z]{1,2}|[A-W][A-Z]{2})\d+|R\d*(C\d*)?|C\d*", name, re.IGNORECASE)
            legal = re.fullmatch(r"(?!\d)[\w\\][\w.\\?]{0,254}", name) and not like_a_cell
            if not (legal and node.text and int(node.get("localSheetId", 0)) < len(sheets)):
                yield f"defined name {name!r} is illegal"

    def style_sheet(self) -> Faults:
        codes = [int(code.attrib["numFmtId"]) for code in self.styles.iterfind("numFmts/numFmt")]
        if not _unique(codes):
            yield "a number format's id is repeated"
        for style in self.styles.iterfind("cellXfs/xf"):
            for name, tag in {
                "fontId": "fonts",
                "fillId": "fills",
                "borderId": "borders",
                "xfId": "cellStyleXfs",
            }.items():
                if int(style.get(name, 0)) >= max(1, self.count(tag)):
                    yield f"{name} is out of range"
            if (number := int(style.get("numFmtId", 0))) >= 164 and number not in codes:
                yield "numFmtId is out of range"

    def rows(self, sheet: Element, cells: dict[str, Element]) -> Faults:
        """Fills `cells` by address on the way."""
        number = 0
        for row in sheet.iterfind("sheetData/row"):
            previous, number, column = number, int(row.get("r", number + 1)), 0
            if not previous < number <= 1_048_576:
                yield f"row {number} is out of order"
            for cell in row.iterfind("c"):
                at = cell.get("r") or f"{get_column_letter(column + 1)}{number}"
                before, (column, own_row, _, _) = column, _box(at)
                if not before < column <= 16_384 or own_row != number:
                    yield f"cell {at} is out of order"
                cells[at] = cell
                yield from (f"{at} {fault}" for fault in self.cell(cell))
        shared = [formula for formula in sheet.iterfind("sheetData/row/c/f") if formula.get("t") == "shared"]
        if {formula.get("si") for formula in shared} != {formula.get("si") for formula in shared if formula.text}:
            yield "a shared formula has lost its first cell"

    def cell(self, cell: Element) -> Faults:
        kind, value = cell.get("t", "n"), cell.findtext("v")
        if int(cell.get("s", 0)) >= self.formats:
            yield "has a style out of range"
        if value and kind == "s" and int(value) >= len(self.strings):
            yield "has a shared string out of range"
        elif value and kind == "n" and not (re.fullmatch(r"[-+.\deE]+", value) and math.isfinite(float(value))):
            yield "is not a number"
        elif len(self.text(cell).encode("utf-16-le", "surrogatepass")) > 2 * 32_767:
            yield "has too long a text"
        if (cell.findtext("f") or "").startswith("=") or len(cell.findtext("f") or "") > 8192:
            yield "has an illegal formula"

    def text(self, cell: Element) -> str:
        if cell.get("t") == "s" and cell.findtext("v"):
            index = int(cell.findtext("v", ""))
            return self.strings[index] if index < len(self.strings) else ""
        return "".join(map(_text, cell.iterfind("is"))) or _decoded(cell.findtext("v") or "")

    def sheet(self, part: str, cells: dict[str, Element]) -> Faults:
        sheet = self.trees[part]
        last = 0
        for column in sheet.iterfind("cols/col"):
            if not last < int(column.attrib["min"]) <= (last := int(column.attrib["max"])) <= 16_385:
                yield "columns overlap"
            if int(column.get("style", 0)) >= self.formats:
                yield "a column has a style out of range"
        if any(int(rule.get("dxfId", -1)) >= self.count("dxfs") for rule in sheet.iter("cfRule")):
            yield "dxfId is out of range"
        for source in sheet.iterfind("dataValidations/dataValidation[@type='list']/formula1"):
            if (source.text or "").startswith('"') and len(source.text or "") > 257:
                yield "an inline list is too long"
        merges = [merge.attrib["ref"] for merge in sheet.iter("mergeCell")]
        yield from (f"merges {pair} overlap" for pair in combinations(merges, 2) if _overlap(*pair))
        tables = [self.trees[target] for kind, target in _targets(self.trees, part).values() if kind == "table"]
        for table in tables:
            others = [node.attrib["ref"] for node in (*tables, *sheet.iterfind("autoFilter")) if node is not table]
            if any(_overlap(table.attrib["ref"], other) for other in (*others, *merges)):
                yield "a table overlaps a table, filter or merge"
            yield from self.table(table, cells)

    def table(self, table: Element, cells: dict[str, Element]) -> Faults:
        left, top, right, bottom = _box(table.attrib["ref"])
        columns = table.findall("tableColumns/tableColumn")
        names = [_decoded(column.attrib["name"]) for column in columns]
        if len(names) != right - left + 1:
            yield "a table's columns do not fill its range"
        if not (all(names) and _unique(map(str.lower, names)) and _unique(column.get("id") for column in columns)):
            yield "a table's column is unnamed or repeated"
        for buttons in table.iterfind("autoFilter"):
            if _box(buttons.attrib["ref"]) != (left, top, right, bottom - int(table.get("totalsRowCount", 0))):
                yield "a table's filter differs from its range"
        if table.get("headerRowCount") != "0":
            headers = [
                cells.get(f"{get_column_letter(column)}{top}", Element("c")) for column in range(left, right + 1)
            ]
            if list(map(self.text, headers)) != names:
                yield "a table's header cells differ from its column names"
