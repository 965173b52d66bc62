"""Key definitions, independent of Spark: character sets, operations and rules."""
