"""Prints, as JSON, what pyarrow finds in each Arrow or Parquet file of a folder."""

import json
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq


def total(column):
    """Text adds up as its length, a time as its seconds, and true as 1."""
    if isinstance(column.type, pa.JsonType):
        for text in column.drop_null().to_pylist():
            json.loads(text)
        column = column.cast(pa.string())
    if pa.types.is_string(column.type):
        column = pc.utf8_length(column)
    if pa.types.is_timestamp(column.type):
        column = pc.divide(column.cast(pa.int64()), 1_000_000)
    return pc.sum(column, min_count=0).as_py()


def totals(path):
    table = pa.ipc.open_file(path).read_all() if path.suffix == ".arrow" else pq.read_table(path)
    table.validate(full=True)
    columns = [
        {"name": name, "type": str(column.type), "count": pc.count(column).as_py(), "sum": total(column)}
        for name, column in zip(table.column_names, table.columns)
    ]
    return {"rows": table.num_rows, "columns": columns}


json.dump({path.stem: totals(path) for path in Path(sys.argv[1]).iterdir()}, sys.stdout)
