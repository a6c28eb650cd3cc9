# Evenkeel's image, which runs the monitor.
image:
  repository: evenkeel
  tag: 0.3.0
  pullPolicy: IfNotPresent
  # The names of the Secrets that are needed to pull any image of this chart.
  pullSecrets: []

# Annotations for the service accounts of drivers and executors, for example to give them a cloud role.
serviceAccountAnnotations: {}

# The PersistentVolumeClaim evenkeel-data, which runs mount at /data. Uninstalling the chart keeps it.
data:
  enabled: true
  size: 20Gi
  # If it is empty, the cluster's default storage class is used.
  storageClass: ""
  # Executors on several nodes need ReadWriteMany to share it. On one node, ReadWriteOnce is enough.
  accessMode: ReadWriteMany

# A policy that refuses any change to an existing run, since a change could run it again. To install
# it, you need rights over the whole cluster.
admissionPolicy:
  enabled: true

# The monitor starts queued runs, heals failed ones, keeps their history, and reports what is stuck or overdue.
monitor:
  # How many runs may go at the same time. That many drivers and their executors must fit the cluster.
  maxRunning: 4
  # The only Secrets that it may read. List each job's notify.secret here.
  secrets: []
  resources:
    requests: {cpu: 20m, memory: 384Mi}
    limits: {cpu: 1, memory: 384Mi}

# Gives every Spark driver in the namespace the plugin and the sidecar, whoever starts it. To install
# its webhook, you need rights over the whole cluster.
watch:
  enabled: false
  # Whether metrics and alerts show every hot value and the text of errors. By default, one that may be personal is hashed.
  showKeys: false
  # Whether every hot value is hashed everywhere. It wins over showKeys.
  hashKeys: false
  # More options of evenkeel export for each sidecar, such as [--skew-min-task=10s].
  args: []

# For the watched jobs that have the annotation evenkeel.dev/heal.
heal:
  # The most memory that healing may give one pod, with its overhead. Default: four times what the
  # job's largest pod has by its own settings.
  maxMemory: ""

# What the monitor deletes. None of it makes a period run again. A job's archive has its limits in evenkeel-run.
retention:
  # How long an ended run keeps its pod, and how long the runs stay that a schedule, a backfill or a rerun made.
  runs: 30d
  # How long a run stays in evenkeel history.
  history: 730d
  # How many periods of each job keep their metrics in the Pushgateway.
  metricPeriods: 24
  # Whether these limits also apply to what release 0.1.0 stored.
  earlierReleases: false

# The Pushgateway keeps each run's metrics, on a volume, after the run's pods are gone.
pushgateway:
  image: prom/pushgateway:v1.11.1
  # A command to run in place of the image's entry point.
  command: []
  size: 1Gi
  storageClass: ""
  resources:
    requests: {cpu: 10m, memory: 64Mi}
    limits: {cpu: 1, memory: 1Gi}

alerts:
  # Which one evaluates the rules: prometheus or grafana.
  engine: prometheus
  # The web address at which your team can read this repository's docs/runbooks folder.
  # Until it is set, alerts carry no runbook link.
  runbookBaseUrl: ""
  # The uid of the Prometheus data source in Grafana.
  datasourceUid: prometheus
  # Where the bundled Alertmanager or Grafana sends alerts.
  contactPoint:
    # webhook or slack.
    type: webhook
    # A Secret whose key "url" holds the address. Empty sends nothing.
    secret: ""

# If you run kube-prometheus-stack, enable this to give it ServiceMonitors, alert rules and dashboards.
kubePrometheusStack:
  enabled: false
  # The labels by which its Prometheus finds them. By default it looks for its own Helm release's name.
  labels:
    release: kube-prometheus-stack

# A small Prometheus, Alertmanager and Grafana, for a cluster that has no monitoring yet.
bundled:
  enabled: false
  prometheus:
    image: prom/prometheus:v3.5.0
    command: []
    # How often it scrapes and evaluates rules.
    interval: 15s
    retention: 90d
    size: 5Gi
    storageClass: ""
    resources:
      requests: {cpu: 20m, memory: 128Mi}
      limits: {cpu: 1, memory: 2Gi}
  alertmanager:
    image: prom/alertmanager:v0.28.1
    command: []
    resources:
      requests: {cpu: 10m, memory: 32Mi}
      limits: {cpu: 500m, memory: 256Mi}
  grafana:
    enabled: true
    image: grafana/grafana:12.1.1
    # The name of a Secret whose key "password" lets the user admin sign in. Without one, anyone who can
    # reach Grafana may view it, and nobody may edit.
    adminSecret: ""
    resources:
      requests: {cpu: 20m, memory: 128Mi}
      limits: {cpu: 1, memory: 1Gi}
