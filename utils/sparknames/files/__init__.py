"""Read and write local CSV, TSV, Excel and Parquet files without changing their text."""

from sparknames.files.errors import EncodingError, FileError
from sparknames.files.reading import read_table
from sparknames.files.writing import Export, read_contract, write_table

__all__ = ["EncodingError", "Export", "FileError", "read_contract", "read_table", "write_table"]
