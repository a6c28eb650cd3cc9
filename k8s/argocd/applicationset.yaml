# One Application for each file in periods/. Set the two repositories, the path and the namespace.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: evenkeel-periods
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  # Otherwise deleting this set deletes every run, and creating it again runs all of history.
  syncPolicy:
    preserveResourcesOnDeletion: true
  generators:
    - git:
        repoURL: https://git.example.com/data/periods.git
        revision: main
        files:
          - path: k8s/argocd/periods/*/*.yaml
  template:
    metadata:
      # From the file's name: one file with a missing key would stop the whole set.
      name: '{{ .path.basename }}-{{ trimSuffix ".yaml" .path.filename | replace ".." "-" | lower }}'
    spec:
      project: default
      destination:
        server: https://kubernetes.default.svc
        namespace: data
      # One source, because Argo CD refuses two revisions of one repository. So both may be the same.
      source:
        repoURL: https://git.example.com/data/evenkeel.git
        # The period's own file says which revision of the chart, so no later commit can change its run.
        # Without one, this Application alone fails, and its error says what is missing.
        targetRevision: '{{ dig "chart" "revision" "set-chart.revision-in-the-period-file" . }}'
        path: helm/evenkeel-run
        helm:
          # The period's file, without what the generator adds to it.
          values: '{{ omit . "path" "values" | toJson }}'
      # A newer chart renders another spec, and a run never changes. Argo CD keeps the one in the cluster.
      ignoreDifferences:
        - {group: batch, kind: Job, jsonPointers: [/spec]}
        - {group: sparkoperator.k8s.io, kind: SparkApplication, jsonPointers: [/spec]}
        - {group: spark.apache.org, kind: SparkApplication, jsonPointers: [/spec]}
        - {kind: ConfigMap, jsonPointers: [/data]}
      syncPolicy:
        syncOptions: [RespectIgnoreDifferences=true]
        # Pruning removes the earlier revision's run. Self-heal is off: it would rerun a run that was deleted.
        automated: {prune: true, selfHeal: false}
