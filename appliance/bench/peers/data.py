"""Does one job of the data benchmarks, and prints its seconds and its answer. Imports are not timed."""

import sys
import time

import duckdb
import fastexcel
import pyarrow
from jupyter_client.manager import start_new_kernel
from python_calamine import CalamineWorkbook


def cell(code: str) -> tuple[float, str]:
    printed: list[str] = []
    started = time.perf_counter()
    kernel, client = start_new_kernel(kernel_name="python3")
    client.execute_interactive(code, output_hook=lambda message: printed.append(message["content"].get("text", "")))
    seconds = time.perf_counter() - started
    client.stop_channels()
    kernel.shutdown_kernel(now=True)
    return seconds, "".join(printed)


def load(reader: str, path: str, query: str) -> tuple[float, str]:
    connection = duckdb.connect()
    connection.register("warm", pyarrow.table({"n": [1]}))
    connection.sql("FROM warm").fetchall()
    started = time.perf_counter()
    if reader == "duckdb":
        connection.execute("CREATE TABLE orders AS FROM read_csv(?)", [path])
    elif reader == "fastexcel":
        connection.register("orders", pyarrow.table(fastexcel.read_excel(path).load_sheet(0, eager=True)))
    else:
        header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
        units = header.index("units")
        return time.perf_counter() - started, f"{len(rows)} {int(sum(float(str(row[units])) for row in rows))}"
    answer = str(connection.sql(query).fetchall()[0][0]).removesuffix(".0")
    return time.perf_counter() - started, answer


print(*(cell(sys.argv[2]) if sys.argv[1] == "cell" else load(*sys.argv[1:])))
