import csv
import io
import json

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dptext._errors import DptextError
from dptext._input.reviews import read_reviews
from dptext._input.settings import InputSettings


class Files:
    """Writes rows in each format, and reads them back as reviews."""

    def __init__(self, folder):
        self.folder = folder

    def raw(self, content, name="reviews.csv"):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def csv(self, rows, name="reviews.csv", encoding="utf-8", **dialect):
        text = io.StringIO(newline="")
        csv.writer(text, **dialect).writerows(rows)
        return self.raw(text.getvalue().encode(encoding), name)

    def tsv(self, rows):
        return self.csv(rows, "reviews.tsv", delimiter="\t")

    def jsonl(self, rows):
        lines = (json.dumps(dict(zip(rows[0], row, strict=True))) + "\n" for row in rows[1:])
        return self.raw("".join(lines), "reviews.jsonl")

    def parquet(self, rows):
        path = self.folder / "reviews.parquet"
        columns = [pa.array(column) for column in zip(*rows[1:], strict=True)]
        pq.write_table(pa.table(columns, names=rows[0]), path)
        return path

    def xlsx(self, rows):
        return self.workbook({"Sheet1": rows})

    def workbook(self, sheets, hidden=(), merged=()):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            sheet.sheet_state = "hidden" if title in hidden else "visible"
            for row in rows:
                sheet.append(row)
            for cells in merged:
                sheet.merge_cells(cells)
        book.save(self.folder / "reviews.xlsx")
        return self.folder / "reviews.xlsx"

    def frame(self, rows):
        return pd.DataFrame(rows[1:], columns=rows[0])

    def read(self, source, groups=(), dates=(), **settings):
        """`source` is a path, or the text of a CSV file."""
        path = self.raw(source) if isinstance(source, str | bytes) else source
        keywords = {"labelled", "for_release", "value_column", "value_bounds"} & settings.keys()
        asked = {keyword: settings.pop(keyword) for keyword in keywords}
        return read_reviews(
            path, InputSettings(**settings), group_columns=groups, date_columns=dates, **asked
        )

    def open_points(self, source, **settings):
        """What a new release would be refused for, or ""."""
        reviews = self.read(source, for_release=True, **settings)
        return "\n".join([*reviews.faults, *reviews.undecided])

    def rows(self, source, **settings):
        return self.read(source, **settings).table.drop(columns="row").to_numpy().tolist()

    def notes(self, source, **settings):
        return "\n".join(self.read(source, **settings).notes)

    def refusal(self, source, **settings):
        with pytest.raises(DptextError) as caught:
            self.read(source, **settings)
        return str(caught.value)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return Files(tmp_path_factory.mktemp("クチコミ files"))


@pytest.fixture(params=["csv", "tsv", "xlsx", "jsonl", "parquet"])
def write(request, files):
    return getattr(files, request.param)
