# PostgreSQL as user 185. Any image with Debian's layout of it will do as the base.
ARG BASE_IMAGE=postgres:17
FROM ${BASE_IMAGE}
USER 0
RUN echo 'spark:x:185:185:Spark:/tmp:/bin/false' >>/etc/passwd
USER 185
