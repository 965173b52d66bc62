"""Run typical lesson queries, so that the JVM loads the classes for the start-up cache."""

from pyspark.sql import functions as F

from sparknames.functions import match_key, normalize
from sparknames.runtime.frames import small_frame
from sparknames.runtime.session import start_spark, stop_spark

if __name__ == "__main__":
    spark = start_spark("local[1]", small_data=True)
    names = small_frame(spark, [(1, " Ren\u00e9e "), (2, None)], "id int, name string")
    names.select("*", F.upper(F.trim("name")), F.length("name"), normalize("name")).show()
    keyed = names.withColumn("key", match_key("name"))
    keyed.join(keyed.select("key"), "key", "left").orderBy("id").collect()
    keyed.groupBy("key").agg(F.collect_list("name"), F.count_distinct("id")).count()
    spark.sql("SELECT normalize(name) FROM {names} WHERE name RLIKE 'R'", names=names).collect()
    stop_spark()
