# helm install spark-operator spark-kubernetes-operator --repo https://apache.github.io/spark-kubernetes-operator \
#   --version 1.8.0 --namespace spark-operator --create-namespace --values k8s/operators/apache.yaml
# Chart 1.8.0 holds operator 1.0.0.
operatorDeployment:
  operatorPod:
    operatorContainer:
      resources:
        # The chart asks for a whole core, which a small cluster needs for its executors.
        requests:
          cpu: 100m
operatorConfiguration:
  spark-operator.properties: |
    spark.kubernetes.operator.watchedNamespaces=*
workloadResources:
  namespaces:
    # Otherwise the chart limits the operator to its own namespace.
    overrideWatchedNamespaces: false
  # helm/evenkeel brings its own accounts.
  serviceAccount:
    create: false
  clusterRole:
    create: false
  roleBinding:
    create: false
