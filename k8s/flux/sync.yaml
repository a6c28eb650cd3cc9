# Applies every HelmRelease in periods/. Set the chart registry, the path and the namespace.
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: evenkeel
  namespace: data
spec:
  type: oci
  url: oci://registry.example.com/charts
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: evenkeel-periods
  namespace: flux-system
spec:
  interval: 10m
  sourceRef: {kind: GitRepository, name: flux-system}
  path: k8s/flux/periods
  targetNamespace: data
  prune: true
  patches:
    # None of this reaches a run's spec, so changing it reruns nothing.
    - target: {kind: HelmRelease}
      patch: |
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata:
          name: every-period
        spec:
          timeout: 30m
          # A wait that fails or times out is taken up again. Uninstalling or rolling back would rerun the period.
          install:
            strategy: {name: RetryOnFailure, retryInterval: 10m}
          upgrade:
            strategy: {name: RetryOnFailure, retryInterval: 10m}
          waitStrategy: {name: poller}
          healthCheckExprs:
            - apiVersion: sparkoperator.k8s.io/v1beta2
              kind: SparkApplication
              failed: has(status.applicationState) && status.applicationState.state == 'FAILED'
              current: has(status.applicationState) && status.applicationState.state == 'COMPLETED'
            - apiVersion: spark.apache.org/v1
              kind: SparkApplication
              inProgress: >-
                !has(status.currentState) ||
                !(status.currentState.currentStateSummary in ['Succeeded', 'ResourceReleased', 'TerminatedWithoutReleaseResources'])
              failed: "!status.stateTransitionHistory.exists(n, status.stateTransitionHistory[n].currentStateSummary == 'Succeeded')"
              current: status.stateTransitionHistory.exists(n, status.stateTransitionHistory[n].currentStateSummary == 'Succeeded')
