"""Shows a task's typed tables to SQL and to pandas alike."""

import os
from collections.abc import Callable
from typing import Any, NotRequired, TypedDict

import duckdb
import pandas as pd
import pyarrow as pa

__all__ = ["Catalogue", "duckdb", "pd"]

# DuckDB scans a table's batches side by side.
BATCH_ROWS = 122_880
KINDS = {"decimal": "decimal", "float": "float", "double": "float", "date": "date", "boolean": "bool"}


class Table(TypedDict):
    names: list[str]
    file: str
    path: str
    parquet: bool
    whole: bool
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
        widen_decimal_arithmetic()

    def warm_up(self) -> None:
        sample = to_frame(self.con.sql("SELECT 'a' AS k, 1.5 AS v").to_arrow_table())
        self.con.register("sample", pa.Table.from_pandas(sample))
        self.query("SELECT k, sum(v) FROM sample GROUP BY k", 1)
        self.con.unregister("sample")
        str(sample.groupby("k").sum())

    def update(self, tables: list[Table]) -> None:
        self.changed = {entry.path: entry.stat(follow_symlinks=False).st_ctime_ns for entry in os.scandir(os.getcwd())}
        wanted = {name: table for table in tables for name in table["names"]}
        for name in [name for name, table in self.tables.items() if wanted.get(name) != table]:
            self.con.execute(f"DROP VIEW IF EXISTS {quoted(name)}")
            self.con.unregister("stored " + name)
            self.names.pop(name, None)
            del self.tables[name]
        for name, table in wanted.items():
            if name not in self.tables:
                self.add(name, table)
                self.tables[name] = table

    def add(self, name: str, table: Table) -> None:
        try:
            if table["parquet"]:
                source = f"FROM read_parquet({literal(table['path'])})"
            else:
                stored = load(table)
                self.con.register("stored " + name, pa.Table.from_batches(stored.to_batches(BATCH_ROWS), stored.schema))
                # Only a query that uses such a column fails.
                unclear = [
                    f"error({literal(why)})::{'DATE' if pa.types.is_temporal(stored[column].type) else 'DECIMAL'} AS {quoted(column)}"
                    for column, why in table.get("unclear", {}).items()
                ]
                source = f"SELECT * {'REPLACE (' + ', '.join(unclear) + ')' if unclear else ''} FROM {quoted('stored ' + name)}"
            self.con.execute(f"CREATE OR REPLACE TEMP VIEW {quoted(name)} AS {source}")
        except duckdb.Error as error:
            why = f"{table['file']} is damaged or protected by a password: {error}"
            self.con.execute(f"CREATE OR REPLACE TEMP VIEW {quoted(name)} AS SELECT 1 WHERE error({literal(why)})")

    def provide(self, missing: set[str]) -> None:
        for name in missing & self.tables.keys():
            self.names[name] = self.frame(name)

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
        return eval("_connection.sql(_sql)", self.names, {"_connection": self.con, "_sql": sql})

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
        """Makes pandas' plain reading of a task's file give its typed table. With options, pandas reads it as asked."""

        def reading(*arguments: Any, **options: Any) -> Any:
            if len(arguments) == 1 and not options and isinstance(arguments[0], str | os.PathLike):
                path = os.path.abspath(arguments[0])
                for name, table in self.tables.items():
                    if (
                        table["whole"]
                        and os.path.basename(path) == table["file"]
                        and os.stat(path).st_ctime_ns == self.changed.get(path)
                    ):
                        return self.frame(name)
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


def widen_decimal_arithmetic() -> None:
    """Arrow refuses a product or a quotient that could pass 38 digits, such as any share of a total. Python's decimals do not."""
    arrow_array = pd.arrays.ArrowExtensionArray
    within_38_digits = arrow_array._arith_method

    def arithmetic(self: Any, other: Any, operation: Callable[[Any, Any], Any]) -> Any:
        try:
            return within_38_digits(self, other, operation)
        except pa.ArrowInvalid as error:
            if "precision" not in str(error):
                raise
        if "div" in operation.__name__:
            return within_38_digits(self.astype("double[pyarrow]"), other, operation)
        others = other.astype(object) if hasattr(other, "astype") else other
        return arrow_array(pa.array(operation(self.astype(object), others), from_pandas=True))

    arrow_array._arith_method = arithmetic
