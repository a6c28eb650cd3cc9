# SeaweedFS, as the scenarios' S3 server. The context holds its weed program.
FROM evenkeel:e2e
COPY weed /usr/local/bin/weed
ENTRYPOINT ["weed"]
