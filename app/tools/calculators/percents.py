"""Prints the numbers of each row that shows a percentage, in one sheet of the workbook at /input.

It prints null for a kind of workbook whose formats it cannot read.
"""

import json
import re
import sys
import zipfile
from functools import cache

STYLES = "xl/styles.xml"


@cache
def scales(number_format: str) -> bool:
    """A percent sign that is quoted or escaped is only printed, and multiplies nothing."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^\]]*\]', "", number_format)


def percent_rows(name: str) -> dict[int, list[dict[str, object]]] | None:
    with zipfile.ZipFile("/input") as archive:
        if STYLES not in archive.namelist():
            return None
        if not re.search(rb"""numFmtId=["'](9|10)["']|%""", archive.read(STYLES)):
            return {}

    from openpyxl import load_workbook

    rows = {}
    with open("/input", "rb") as file:
        sheet = load_workbook(file, read_only=True, data_only=True, keep_links=False)[name]
        sheet.reset_dimensions()
        for row in sheet.iter_rows():
            cells = [cell for cell in row if type(cell.value) in (int, float)]
            numbers = [{"value": cell.value, "percent": scales(cell.number_format)} for cell in cells]
            if any(number["percent"] for number in numbers):
                rows[cells[0].row] = numbers
    return rows


json.dump(percent_rows(sys.argv[1]), sys.stdout)
