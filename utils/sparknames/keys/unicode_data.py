"""Select the Unicode Character Database that Python code uses.

Keys must equal those that Spark's ICU4J computes, so the database must be Unicode 17. The standard
library has that version on Python 3.15, and unicodedata2 17 provides it on earlier versions.

The UDFs send this module to executors by value, so it must not import `sparknames`.
"""

import unicodedata
from contextlib import suppress
from typing import Any

UNICODE_VERSION = "17.0.0"


def load_database() -> Any:
    """Return a module with the API of `unicodedata`, at `UNICODE_VERSION` if one is installed.

    Any other version of unicodedata2 is ignored: version 18 changes NFKC for 68 code points.
    """
    if unicodedata.unidata_version != UNICODE_VERSION:
        with suppress(ImportError):
            import unicodedata2

            if unicodedata2.unidata_version == UNICODE_VERSION:
                return unicodedata2
    return unicodedata


# The database of this process. Code that runs on an executor calls `load_database` there.
ucd = load_database()
