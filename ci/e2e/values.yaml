# Values of helm/evenkeel-run for a node with two cores.
image:
  tag: e2e
driver:
  cpuRequest: 100m
executor:
  cpuRequest: 100m
  memory: 1g
conf:
  spark.sql.shuffle.partitions: 8
  # Short-lived JVMs that share two cores gain nothing from the optimizing compiler.
  spark.driver.extraJavaOptions: -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m
  spark.executor.extraJavaOptions: -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m
