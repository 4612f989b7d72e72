"""Shows a task's typed tables to SQL and to pandas alike."""

import contextlib
import os
import re
from collections.abc import Callable
from typing import Any, NotRequired, TypedDict

import duckdb
import money
import pandas as pd
import pyarrow as pa

__all__ = ["Catalogue", "duckdb", "pd"]

# DuckDB scans a table's batches side by side.
BATCH_ROWS = 122_880
# These options of pandas' readers only say how a file is written, which its table has taken into account.
SPELLING = {"sep", "delimiter", "encoding", "engine", "parse_dates", "low_memory", "skipinitialspace", "on_bad_lines"}
READINGS = {"decimal", "thousands", "dayfirst"}
SQL_READER = re.compile(r"(?i)\b(from|join)\s+read_(?:csv|csv_auto|xlsx|json|json_auto)\(\s*'([^']+)'\s*(\))?")
KINDS = {"decimal": "decimal", "float": "float", "double": "float", "date": "date", "boolean": "bool"}


class Table(TypedDict):
    names: list[str]
    file: str
    path: str
    parquet: bool
    direct: bool
    sheet: str
    # What to say, by column, when one that has two readings is used.
    unclear: NotRequired[dict[str, str]]


def quoted(name: str, mark: str = '"') -> str:
    return mark + name.replace(mark, mark * 2) + mark


def literal(text: str) -> str:
    return quoted(text, "'")


def kind_of(sql_type: str) -> str:
    if sql_type.endswith(("int", "integer")):
        return "integer"
    return "moment" if sql_type.startswith("timestamp") else KINDS.get(sql_type, "text")


class Catalogue:
    def __init__(self, names: dict[str, Any]) -> None:
        self.names = names
        self.tables: dict[str, Table] = {}
        # A file that a cell has just rewritten is no longer its table.
        self.changed: dict[str, int] = {}
        self.provided: dict[str, pd.DataFrame] = {}
        # The files that the present request read as they are saved, and not as their tables.
        self.raw: set[str] = set()
        self.con = duckdb.default_connection()
        for setting in (
            "autoinstall_known_extensions = false",
            "enable_progress_bar = false",
            "temp_directory = '/tmp/duckdb'",
            "TimeZone = 'UTC'",
            f"threads = {os.environ['OMP_NUM_THREADS']}",
            f"memory_limit = '{int(os.environ['SANDBOX_MEMORY_MB']) // 2}MiB'",
        ):
            self.con.execute("SET " + setting)
        names.update(con=self.con, sql=self.frame_of, table=self.frame)
        pd.set_option("display.max_columns", 50, "display.width", 250, "display.max_colwidth", 200, "display.min_rows", 20)
        pd.set_option("display.float_format", "{:.15g}".format)
        pd.read_csv, pd.read_excel = self.typed_instead(pd.read_csv), self.typed_instead(pd.read_excel)
        money.install()

    def warm_up(self) -> None:
        sample = to_frame(self.con.sql("SELECT 'a' AS k, 1.5 AS v").to_arrow_table())
        self.con.register("sample", pa.Table.from_pandas(sample))
        self.query("SELECT k, sum(v) FROM sample GROUP BY k", 1)
        self.con.unregister("sample")
        str(sample.groupby("k").sum())

    def update(self, tables: list[Table]) -> None:
        self.changed = {entry.path: entry.stat(follow_symlinks=False).st_ctime_ns for entry in os.scandir(os.getcwd())}
        self.raw.clear()
        wanted = {name: table for table in tables for name in table["names"]}
        for name in [name for name, table in self.tables.items() if wanted.get(name) != table]:
            self.con.unregister("stored " + name)
            if name in self.provided and self.provided.pop(name) is self.names.get(name):
                del self.names[name]
            del self.tables[name]
        for name, table in wanted.items():
            if name not in self.tables:
                self.add(name, table)
                self.tables[name] = table

    def add(self, name: str, table: Table) -> None:
        # A view of the main catalogue makes CREATE TABLE of its name fail, where a temporary one would hide that table.
        for kind in ("TABLE", "VIEW"):
            with contextlib.suppress(duckdb.CatalogException):
                self.con.execute(f"DROP {kind} {quoted(name)}")
        try:
            self.con.execute(f"CREATE VIEW {quoted(name)} AS {self.source(name, table)}")
        except duckdb.Error as error:
            why = f"{table['file']} is damaged or protected by a password: {error}"
            self.con.execute(f"CREATE VIEW {quoted(name)} AS SELECT 1 WHERE error({literal(why)})")

    def source(self, name: str, table: Table) -> str:
        if table["parquet"]:
            return f"FROM read_parquet({literal(table['path'])})"
        stored, columns = load(table), []
        self.con.register("stored " + name, pa.Table.from_batches(stored.to_batches(BATCH_ROWS), stored.schema))
        for field in stored.schema:
            value = quoted(field.name)
            if why := table.get("unclear", {}).get(field.name):  # only a query that uses the column fails
                value = f"error({literal(why)})::{'DATE' if pa.types.is_temporal(field.type) else 'DECIMAL'}"
            elif pa.types.is_decimal(field.type):  # a product of two narrow decimals would overflow at 18 digits
                value += f"::DECIMAL({max(field.type.precision, 19)}, {field.type.scale})"
            columns.append(f"{value} AS {quoted(field.name)}")
        return f"SELECT {', '.join(columns)} FROM {quoted('stored ' + name)}"

    def provide(self, missing: set[str]) -> None:
        for name in missing & self.tables.keys():
            self.names[name] = self.provided[name] = self.frame(name)

    def sheets_of(self, file: Any) -> dict[str, str]:
        """The names of a task file's tables, by their sheets."""
        path = os.path.abspath(file) if isinstance(file, str | os.PathLike) else ""
        if path not in self.changed or not os.path.exists(path) or os.stat(path).st_ctime_ns != self.changed[path]:
            return {}
        return {t["sheet"]: t["names"][0] for t in self.tables.values() if t["direct"] and t["file"] == os.path.basename(path)}

    def typed_sql(self, found: re.Match[str]) -> str:
        if not (sheets := self.sheets_of(found[2])):
            return found[0]
        if found[3]:
            return f"{found[1]} {quoted(next(iter(sheets.values())))}"
        self.raw.add(os.path.basename(found[2]))
        return found[0]

    def note_raw_sql(self, code: str) -> None:
        """A cell's own calls of DuckDB pass us by."""
        if re.search(r"\b(duckdb|con)\.", code):
            self.raw.update(found[2] for found in SQL_READER.finditer(code) if self.sheets_of(found[2]))

    def frame(self, name: str) -> pd.DataFrame:
        """A fresh DataFrame of a table."""
        if name not in self.tables:
            raise KeyError(f"There is no table {name}. The tables are: {', '.join(self.tables)}")
        table = self.tables[name]
        if unclear := table.get("unclear"):
            raise ValueError(" ".join(unclear.values()))
        return self.frame_of(f"FROM {quoted(name)}") if table["parquet"] else to_frame(load(table))

    def relation(self, sql: str) -> Any:
        # DuckDB finds DataFrames among the caller's variables, so the call is made from the cells' own.
        return eval("_connection.sql(_sql)", self.names, {"_connection": self.con, "_sql": SQL_READER.sub(self.typed_sql, sql)})

    def frame_of(self, sql: str) -> pd.DataFrame | None:
        """A query's answer as a DataFrame. DuckDB's own .df() would turn amounts into floats."""
        relation = self.relation(sql)
        return None if relation is None else to_frame(relation.to_arrow_table())

    def query(self, sql: str, most: int) -> dict[str, Any]:
        relation = self.relation(sql)
        columns, rows, total = [], list[tuple[str, ...]](), 0
        if relation is not None:
            columns = [
                {"name": name, "kind": kind_of(kind.id)} for name, kind in zip(relation.columns, relation.types, strict=True)
            ]
            as_text = relation.project(", ".join(f"coalesce(#{n + 1}::VARCHAR, '') AS c{n}" for n in range(len(columns))))
            for batch in as_text.to_arrow_reader(BATCH_ROWS):
                rows += zip(*(column.to_pylist() for column in batch.slice(0, most - len(rows)).columns), strict=True)
                total += batch.num_rows
        return {"columns": columns, "rows": rows, "total": total}

    def typed_instead(self, read: Callable[..., Any]) -> Callable[..., Any]:
        """Makes pandas give a task file's typed table, unless its options ask for something else."""

        def reading(*arguments: Any, **options: Any) -> Any:
            sheets = self.sheets_of(arguments[0]) if arguments else {}
            if not sheets:
                return read(*arguments, **options)
            sheet = options.get("sheet_name", arguments[1] if len(arguments) == 2 else 0)
            wanted = dict(enumerate(sheets.values())).get(sheet) if isinstance(sheet, int) else sheets.get(str(sheet))
            # The reading of an unclear column is the cell's to choose.
            chooses = options.keys() & READINGS and any(self.tables[name].get("unclear") for name in sheets.values())
            if len(arguments) <= 2 and options.keys() <= SPELLING | READINGS | {"sheet_name"} and not chooses:
                if sheet is None:
                    return {sheet: self.frame(name) for sheet, name in sheets.items()}
                if wanted:
                    return self.frame(wanted)
            self.raw.add(os.path.basename(arguments[0]))
            return read(*arguments, **options)

        return reading


def load(table: Table) -> pa.Table:
    return pa.ipc.open_file(pa.memory_map(table["path"])).read_all()


def to_frame(table: pa.Table) -> pd.DataFrame:
    """Keeps amounts exact, and whole numbers whole beside missing ones."""

    def dtype(kind: pa.DataType) -> Any:
        if pa.types.is_decimal(kind):
            return pd.ArrowDtype(kind)
        return pd.Int64Dtype() if pa.types.is_int64(kind) else None

    return table.to_pandas(types_mapper=dtype, date_as_object=False)
