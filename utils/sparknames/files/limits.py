"""Size limits for a table that is held in one Python process, and their checks."""

from collections.abc import Iterable

from sparknames.files.errors import FileError

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_UNCOMPRESSED_BYTES = 800 * MEGABYTE
MAX_CELLS = 20_000_000
MAX_COLUMNS = 2_000
MAX_CELL_LENGTH = 100_000
_NON_DATA_ROW_ALLOWANCE = 50  # For the header, titles and a footer.
SCAN_CHUNK_SIZE = 1_000_000  # Bytes or characters per chunk when rows are counted.

# Excel's limits. The row limit excludes the header, and the length is in UTF-16 code units.
MAX_EXCEL_ROWS = 1_048_575
MAX_EXCEL_CELL_LENGTH = 32_767

LARGE_INPUT_ADVICE = "For bigger data use spark.read, which spreads the work."
LARGE_OUTPUT_ADVICE = "For bigger data use df.write, and spark.read to read it back."


def check_byte_count(byte_count: int, max_bytes: int, subject: str) -> None:
    if byte_count > max_bytes:
        raise FileError(
            f"{subject} is {-(-byte_count // MEGABYTE):,} MB, over the limit of "
            f"{max_bytes // MEGABYTE:,} MB. {LARGE_INPUT_ADVICE}"
        )


def check_shape(row_count: int, column_count: int, advice: str = LARGE_INPUT_ADVICE) -> None:
    if column_count > MAX_COLUMNS:
        raise FileError(f"{column_count:,} columns are over the limit of {MAX_COLUMNS:,}. {advice}")
    if row_count * column_count > MAX_CELLS:
        raise FileError(
            f"The table has more than {MAX_CELLS:,} cells (rows times columns), the limit. {advice}"
        )


def check_delimited_size(
    chunks: Iterable[bytes], separator: bytes, column_count: int, quotes: bool
) -> None:
    """Check the limits on chunks of delimited UTF-8 text, many times faster than parsing it."""
    import numpy as np

    row_count, is_inside_quotes = 0, False
    for chunk in chunks:
        if len(chunk) >= SCAN_CHUNK_SIZE and b"\n" not in chunk and b"\r" not in chunk:
            unquoted_bytes = b"".join(chunk.split(b'"')[is_inside_quotes::2]) if quotes else chunk
            _check_long_line(unquoted_bytes.count(separator) if separator else 0)
        # Without separators, an empty row is an empty line.
        byte_values = np.frombuffer(chunk.translate(None, separator), np.uint8)
        is_row_end = (byte_values == ord("\n")) | (byte_values == ord("\r"))
        if quotes and (is_inside_quotes or b'"' in chunk):
            quote_offsets = np.flatnonzero(byte_values == ord('"'))
            newline_offsets = np.flatnonzero(is_row_end)
            is_row_end[newline_offsets] = (
                np.searchsorted(quote_offsets, newline_offsets) & 1
            ) == is_inside_quotes
            is_inside_quotes ^= len(quote_offsets) % 2 == 1
        row_count += int(np.count_nonzero(is_row_end[1:] & ~is_row_end[:-1]))
        check_shape(row_count - _NON_DATA_ROW_ALLOWANCE, min(column_count, MAX_COLUMNS))


def _check_long_line(separator_count: int) -> None:
    if separator_count > MAX_COLUMNS:
        raise FileError(
            f"A line has more than {MAX_COLUMNS:,} columns, the limit. {LARGE_INPUT_ADVICE}"
        )
    if (
        separator_count + 1
    ) * MAX_CELL_LENGTH * 4 < SCAN_CHUNK_SIZE:  # A character is up to four bytes.
        raise create_cell_length_error("A line")


def create_cell_length_error(location: str) -> FileError:
    return FileError(
        f"{location} has a cell of more than {MAX_CELL_LENGTH:,} characters, the limit. "
        f"An unclosed quote can cause that. {LARGE_INPUT_ADVICE}"
    )
