"""Prints the cells of the workbook or Parquet file at /input: a JSON object for each sheet, then a list for each row."""

import sys
from collections.abc import Iterable

import orjson


def emit(values: Iterable[object]) -> None:
    write = sys.stdout.buffer.write
    for value in values:
        write(orjson.dumps(value, default=spell, option=orjson.OPT_APPEND_NEWLINE))


def spell(value: object) -> str:
    """An error cell is its code, and a duration or a decimal its text."""
    return str(getattr(value, "value", value))


def workbook(merges: bool) -> None:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum, load_workbook

    with open("/input", "rb") as file:
        book = load_workbook(file)
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=merges)
            hidden = about.visible != SheetVisibleEnum.Visible
            emit([{"name": about.name, "hidden": hidden, "merges": sheet.merged_cell_ranges if merges else []}])
            emit(sheet.to_python(skip_empty_area=False, preserve_errors=True))


def parquet() -> None:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile("/input")
    emit([{"name": ""}, file.schema_arrow.names])
    for batch in file.iter_batches():
        emit(zip(*(column.to_pylist() for column in batch.columns), strict=True))


if sys.argv[1] == "Parquet":
    parquet()
else:
    workbook(sys.argv[2] == "true")
