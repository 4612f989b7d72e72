"""Indexes the search benchmark's passages in one engine, and prints the CPU milliseconds of each search as JSON."""

import json
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import tantivy

Search = Callable[[list[str], list[str]], int]
folder = Path(sys.argv[2])


def lines(name: str) -> Iterator[Any]:
    with (folder / name).open() as file:
        yield from map(json.loads, file)


def fts5() -> Search:
    db = sqlite3.connect(folder / "fts5.db")
    db.executescript("""
        PRAGMA mmap_size = 1000000000;
        PRAGMA cache_size = -200000;
        CREATE VIRTUAL TABLE passages USING fts5(title, text, keys, content='', tokenize='porter unicode61');
        INSERT INTO passages (passages, rank) VALUES ('rank', 'bm25(2, 1, 0)');""")
    rows = ((p["ID"], p["Title"], p["Text"], " ".join(p["Keys"])) for p in lines("passages.jsonl"))
    db.executemany("INSERT INTO passages (rowid, title, text, keys) VALUES (?, ?, ?, ?)", rows)
    db.execute("INSERT INTO passages (passages) VALUES ('optimize')")
    db.commit()

    def search(words: list[str], keys: list[str]) -> int:
        quoted = " OR ".join(f'"{word}"' for word in words)
        match = f"({quoted}) AND keys: ({' OR '.join(keys)})"
        return len(db.execute("SELECT rowid FROM passages(?) ORDER BY rank LIMIT 10", [match]).fetchall())

    return search


def rust() -> Search:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("text", tokenizer_name="en_stem", index_option="freq")
    builder.add_text_field("keys", tokenizer_name="raw", index_option="basic")
    schema = builder.build()
    (folder / "tantivy").mkdir()
    index = tantivy.Index(schema, path=str(folder / "tantivy"))
    writer = index.writer(heap_size=1_000_000_000, num_threads=1)
    for p in lines("passages.jsonl"):
        writer.add_document(tantivy.Document(text=[p["Title"], p["Text"]], keys=p["Keys"]))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def search(words: list[str], keys: list[str]) -> int:
        allowed = tantivy.Query.const_score_query(tantivy.Query.term_set_query(schema, "keys", keys), 0)
        asked = index.parse_query(" ".join(words), ["text"])
        query = tantivy.Query.boolean_query([(tantivy.Occur.Must, asked), (tantivy.Occur.Must, allowed)])
        return len(searcher.search(query, 10, count=False).hits)

    return search


def timed(search: Search, asked: Any) -> tuple[float, int]:
    started = time.process_time()
    hits = search(asked["Words"], asked["Keys"])
    return (time.process_time() - started) * 1000, hits


engine = fts5() if sys.argv[1] == "fts5" else rust()
print(json.dumps([timed(engine, asked) for asked in lines("searches.jsonl")]))
