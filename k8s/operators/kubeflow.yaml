# helm install spark-operator spark-operator --repo https://kubeflow.github.io/spark-operator --version 2.5.2 \
#   --namespace spark-operator --create-namespace --values k8s/operators/kubeflow.yaml
spark:
  # The chart watches only "default" unless told. The empty name means every namespace.
  jobNamespaces: [""]
  # helm/evenkeel brings its own accounts.
  serviceAccount:
    create: false
  rbac:
    create: false
controller:
  # Otherwise each run leaves a Service for ever. The chart evenkeel-run has ui.service instead.
  uiService:
    enable: false
webhook:
  # Runs use pod templates, which need no webhook.
  enable: false
