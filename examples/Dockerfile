# One PySpark file in Spark's own image. docs/tutorial.md builds it.
ARG BASE_IMAGE=spark:4.0.1-java21-python3
FROM ${BASE_IMAGE}
ARG JOB=orders.py
COPY --chown=185:185 ${JOB} /opt/job/job.py
