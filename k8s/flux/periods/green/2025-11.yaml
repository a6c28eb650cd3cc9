apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: green-2025-11
spec:
  interval: 10m
  chart:
    spec:
      chart: evenkeel-run
      version: 0.3.0 # one version, never a range
      sourceRef: {kind: HelmRepository, name: evenkeel}
  values:
    job: trips
    name: green
    period: "2025-11"
    revision: 1
    image:
      repository: registry.example.com/evenkeel
      tag: 0.3.0
    trips:
      service: green
    input:
      prepare: download
    sla:
      duration: 30m
