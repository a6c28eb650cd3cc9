apiVersion: v2
name: evenkeel-run
description: One Spark job for one period, watched for skew. Without a period, the job's template.
version: 0.3.0
kubeVersion: ">=1.30.0-0"
