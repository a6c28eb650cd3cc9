# A job without Spark, for scenarios that are about starting runs and not about what they compute.
FROM evenkeel:e2e
COPY job /opt/job
ENTRYPOINT ["/opt/job"]
