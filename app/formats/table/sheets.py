"""Prints the cells of the workbook or Parquet file at /input as JSON: an object for each sheet, then lists of its rows."""

import gc
import os
import sys
from datetime import timedelta

import orjson


def emit(value: object) -> None:
    sys.stdout.buffer.write(orjson.dumps(value, default=spell))
    sys.stdout.buffer.flush()


def spell(value: object) -> str:
    """An error cell is its code, a duration is in hours, and a decimal is its text."""
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
        return f"{'-' if value.days < 0 else ''}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(getattr(value, "value", value))


def workbook(merges: bool) -> None:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum, load_workbook

    with open("/input", "rb") as file:
        book = load_workbook(file)
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=merges)
            hidden = about.visible != SheetVisibleEnum.Visible
            emit({"name": about.name, "hidden": hidden, "merges": sheet.merged_cell_ranges if merges else []})
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            emit(rows)
    os._exit(0)  # freeing a million cells one by one takes time


def parquet() -> None:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile("/input")
    emit({})
    emit([file.schema_arrow.names])
    for batch in file.iter_batches():
        emit(list(zip(*(column.to_pylist() for column in batch.columns), strict=True)))


gc.disable()  # cells hold no cycles
if sys.argv[1] == "Parquet":
    parquet()
else:
    workbook(sys.argv[2] == "true")
