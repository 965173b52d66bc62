"""Run Python code in a subprocess."""

import os
import subprocess
import sys
import textwrap


def run_script(code, extra_environment=None, **options):
    """Run `code`, assert that its exit status is 0, and return its stripped stdout."""
    result = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code)],
        env={**os.environ, **(extra_environment or {})},
        capture_output=True,
        timeout=300,
        **options,
    )
    assert result.returncode == 0, result.stderr.decode()[-3000:]
    return result.stdout.decode().strip()
