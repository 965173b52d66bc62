"""Run a regular expression in a separate, small JVM, which is killed if the search times out.

Java's matcher ignores interrupts, so it cannot be stopped inside Spark's JVM. A CharSequence that
counts reads would not help either, because `^?^?^?...` backtracks without reading the input.
"""

import json
import os
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sparknames.errors import UserFacingError
from sparknames.runtime.toolchain import find_java, find_spark_home

# Like Spark, this searches once per group. Its stack is smaller than Spark's, so a pattern that
# would overflow there overflows here first.
_JAVA_SOURCE = """
import java.util.*; import java.util.regex.*;
public class RegexSandbox implements Runnable {
  static volatile String request, reply;
  static String decodeField(int index) {
    return new String(HexFormat.of().parseHex(request.split(",", -1)[index]),
                      java.nio.charset.StandardCharsets.UTF_8);
  }
  public void run() {
    try {
      Matcher matcher = Pattern.compile(decodeField(0)).matcher(decodeField(1));
      List groups = new ArrayList();
      for (int group = 0; group <= matcher.groupCount(); group++) {
        List spans = new ArrayList();
        for (matcher.reset(); matcher.find();)
          spans.add("[" + matcher.start(group) + "," + matcher.end(group) + "]");
        groups.add(spans);
      }
      reply = "spans " + groups;
    } catch (PatternSyntaxException error) {
      reply = "syntax " + error.getDescription().replaceAll("[^ -_a-~]", "?");
    } catch (StackOverflowError error) { reply = "stack"; }
  }
  public static void main(String[] args) throws Exception {
    System.out.println("ready");
    for (Scanner input = new Scanner(System.in); input.hasNextLine();) {
      request = input.nextLine();
      reply = "failed";
      Thread searchThread = new Thread(null, new RegexSandbox(), "search", 400000L);
      searchThread.start();
      searchThread.join(1000L);
      if (searchThread.isAlive()) { System.out.println("timeout"); Runtime.getRuntime().halt(0); }
      System.out.println(reply);
    }
  }
}
"""
_JVM_FLAGS = ["-Xmx32m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xlog:disable"]
_ERROR_MESSAGES = {
    "syntax": "Java cannot read this pattern: {}.",
    "timeout": "The search was stopped after a second. The pattern can fit this text in too many "
    "ways, and Java tries each (catastrophic backtracking). Look for a repeat inside a repeat.",
    "stack": "The search ran out of stack space (StackOverflowError). Java goes deeper each time "
    "that a group repeats. Repeat a list such as `[ab]+` in place of a group such as `(a|b)+`.",
}


@cache
def _get_process() -> subprocess.Popen[str]:
    """Return the cached JVM that runs `_JAVA_SOURCE`, compiled by Spark's bundled Janino."""
    jars = map(str, find_spark_home().glob("jars/*.jar"))
    classpath = os.pathsep.join(jar for jar in jars if "janino" in jar or "commons-compiler" in jar)
    java_command = [str(find_java().home / "bin" / "java"), *_JVM_FLAGS, "-cp", classpath]
    with TemporaryDirectory() as directory:
        (source_path := Path(directory, "RegexSandbox.java")).write_text(
            _JAVA_SOURCE, encoding="ascii"
        )
        command = [
            *java_command,
            "org.codehaus.janino.SimpleCompiler",
            str(source_path),
            "RegexSandbox",
        ]
        pipe, devnull = subprocess.PIPE, subprocess.DEVNULL
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=devnull, text=True)
        assert process.stdout
        process.stdout.readline()
    return process


def _kill_process() -> None:
    with _get_process() as process:
        process.kill()
    _get_process.cache_clear()


def find_regex_spans(pattern: str, text: str) -> list[list[list[int]]]:
    """Return [start, end] by group, then by match, in UTF-16 units. Unmatched groups have -1."""
    if _get_process().poll() is not None:  # Jupyter's SIGINT also kills this child process.
        _kill_process()
    process, status = _get_process(), ""
    assert process.stdout
    try:
        print(pattern.encode().hex(), text.encode().hex(), sep=",", file=process.stdin, flush=True)
        status, _, detail = process.stdout.readline().strip().partition(" ")
    finally:
        # After an interrupt, a late reply would be read as the reply to the next request.
        if status in ("", "timeout"):
            _kill_process()
    if status != "spans":
        _get_process()  # Restart the JVM now, so that the next request does not wait for startup.
        raise UserFacingError(
            _ERROR_MESSAGES.get(status, "Java could not finish this search.").format(detail)
        )
    return json.loads(detail)
