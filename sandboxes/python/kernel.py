"""Runs an employee's cells and queries, and keeps their state.

A request is a line of JSON on standard input. What it prints goes to standard output and is followed by END.
Its answer is then a line of JSON on what was standard error.
"""

import ast
import contextlib
import decimal
import importlib
import linecache
import os
import select
import shutil
import signal
import sys
import traceback
import types
import warnings
from typing import Any

import orjson

END = b"\0end of the cell\0"
MONEY_HINT = "Amounts are exact decimals. Use Decimal('1.1') with them, or .astype(float) where exactness does not matter."

# Everything below is imported from beside this file, never from the task's folder.
sys.path.insert(0, os.path.dirname(__file__))
shutil.copytree(os.path.join(sys.prefix, "matplotlib"), os.environ["MPLCONFIGDIR"], dirs_exist_ok=True)
import tables

sys.path[0:1] = []
sys.path.append("")


class Kernel:
    def __init__(self) -> None:
        self.folder = os.getcwd()
        self.cells = 0
        # Being the main module lets a cell's functions be pickled.
        main = types.ModuleType("__main__")
        self.keep, sys.modules["__main__"] = sys.modules["__main__"], main
        self.names = main.__dict__
        self.catalogue = tables.Catalogue(self.names)
        self.names.update(pd=tables.pd, duckdb=tables.duckdb, Decimal=decimal.Decimal, np=importlib.import_module("numpy"))

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        os.chdir(self.folder)
        self.catalogue.update(request["tables"])
        if "code" in request:
            self.catalogue.note_raw_sql(request["code"])
            answer = self.run(request["code"])
        else:
            answer = {"result": self.catalogue.query(request["sql"], request["rows"])}
        return answer | {"raw": sorted(self.catalogue.raw)}

    def run(self, code: str) -> dict[str, Any]:
        self.cells += 1
        name = f"<cell {self.cells}>"
        linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
        importlib.invalidate_caches()
        try:
            tree = ast.parse(code, name)
            used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
            changed = changed_by(tree) & self.catalogue.tables.keys()
            self.provide(used - self.names.keys())
            last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
            exec(compile(tree, name, "exec"), self.names)  # noqa: S102
            if isinstance(last, ast.Expr):
                value = eval(compile(ast.Expression(last.value), name, "eval"), self.names)
                if value is not None:
                    print(value)
        except SystemExit as leaving:
            return {"error": f"SystemExit: {leaving.code}"} if leaving.code else {}
        except BaseException as error:  # noqa: BLE001
            return {"error": explain(error)}
        else:
            self.keep_figures(saved="savefig" in code)
            return {"changed": sorted(changed)}
        finally:
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")

    def provide(self, missing: set[str]) -> None:
        """Makes what is costly only once a cell names it."""
        if "plt" in missing:
            self.names["plt"] = importlib.import_module("matplotlib.pyplot")
        self.catalogue.provide(missing)

    def keep_figures(self, saved: bool) -> None:
        """A figure that was only shown would otherwise be lost."""
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            for number in [] if saved else pyplot.get_fignums():
                free = next(name for n in range(1, sys.maxsize) if not os.path.lexists(name := f"{self.folder}/figure-{n}.png"))
                pyplot.figure(number).savefig(free, dpi=150, bbox_inches="tight")


def changed_by(tree: ast.AST) -> set[str]:
    """The variables that a cell assigns to, wholly or in part."""
    targets = [node for node in ast.walk(tree) if isinstance(getattr(node, "ctx", None), ast.Store)]
    targets += [
        node.func for node in ast.walk(tree) if isinstance(node, ast.Call) and any(k.arg == "inplace" for k in node.keywords)
    ]
    names = set()
    for target in targets:
        while isinstance(target, ast.Subscript | ast.Attribute):
            target = target.value
        if isinstance(target, ast.Name):
            names.add(target.id)
    return names


def explain(error: BaseException) -> str:
    """The traceback without the libraries' frames, which would fill a small model's window."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith("<cell")]
    text = "".join(traceback.format_list(frames[-3:]) + traceback.format_exception_only(error))
    if isinstance(error, TypeError) and ("ecimal" in str(error) or "ufunc" in str(error)):
        text += MONEY_HINT
    return text


def main() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(2), "wb")
    printed, myself = os.dup(1), os.getpid()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(1, 2)
    warnings.filterwarnings("ignore", message=".*non-interactive.*")
    kernel = Kernel()
    # A kernel that waits for its task spends the time on what the first cell would.
    for warm_up in (kernel.catalogue.warm_up, lambda: importlib.import_module("matplotlib.pyplot")):
        if not select.select([requests], [], [], 0)[0]:
            warm_up()
    for line in requests:
        try:
            answer = kernel.answer(orjson.loads(line))
        except Exception as error:  # noqa: BLE001
            answer = {"error": str(error) or type(error).__name__}
        if os.getpid() != myself:
            os._exit(0)  # a fork that came back from its cell
        with contextlib.suppress(ProcessLookupError):
            os.kill(-1, signal.SIGKILL)  # whatever the cell left running
        if "error" in answer:
            answer["error"] = answer["error"].encode(errors="replace").decode()
        os.write(printed, END)
        answers.write(orjson.dumps(answer, option=orjson.OPT_APPEND_NEWLINE))
        answers.flush()


main()
