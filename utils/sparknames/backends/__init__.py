"""The backends that execute a key: JVM expressions and Python UDFs."""
