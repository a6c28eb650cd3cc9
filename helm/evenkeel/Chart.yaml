apiVersion: v2
name: evenkeel
description: What Evenkeel's runs share in a namespace. Install it once.
version: 0.3.0
kubeVersion: ">=1.30.0-0"
