# Which job to run: trips, engagement, revenue, sql, or custom for a Spark job of your own.
job: trips
# The name by which commands and alerts know the job. Set it when you use one job twice, for example
# as yellow and green. Default: the value of job.
name: ""
# What the run covers: a month ("2024-01"), an ISO week ("2024-W03"), a day ("2024-01-15"), an hour
# ("2024-01-15T06") or a range ("2024-01..2024-03"). If it is empty, nothing runs. The chart then stores
# the job's template, from which evenkeel backfill and the schedule start runs.
period: ""
# A run cannot be changed once it exists. To run the period again, raise this number.
revision: 1
# Which Spark operator starts the run: kubeflow or apache. With none, the run is a plain Job.
operator: kubeflow
# Why the run is started: regular or backfill. A backfill's alerts are tickets and not pages.
trigger: regular
# Whether the driver waits until fewer runs are going than the evenkeel chart's monitor.maxRunning.
queue: true
# Whether the run waits as a ConfigMap, without a pod, until the monitor creates it: always, never or auto.
# With auto it does if the namespace has a ResourceQuota, which would count a queued pod, or if it is an
# operator's backfill. Argo CD cannot see the cluster, and needs always. A run with dependsOn is held in any case.
hold: auto
# The names of the jobs that must first have succeeded for all of the period.
dependsOn: []
# Whether the monitor runs a period again when one of those jobs has changed its result. Turn it off for a job
# that appends to its output. The period then stays a ticket until a person runs it.
rerunStale: true
# How many more times the run is tried after it fails.
retries: 0
# The driver is killed when one attempt has run this long. Time in the queue does not count.
deadline: 12h

# Has the monitor run a failed period again, with the fix for its cause. The job must be safe to run twice.
heal:
  enabled: false
  # The most reruns of one period.
  attempts: 2
  # The most memory that healing may give one pod, with its overhead. Default: four times what the
  # largest pod has by these values.
  maxMemory: ""
  # Whether it also replaces a running run that pages for skew, when the fix should end sooner.
  skew: false
# Whether a new run gets the job's kept fixes. Helm must be allowed to read ConfigMaps for that.
keptFixes: true

# Posts each run's end to a webhook in Slack's format.
notify:
  # The name of a Secret whose key "url" holds the address. Empty sends nothing. List it in the evenkeel
  # chart's monitor.secrets too.
  secret: ""
  "on": [success, failure]

historyServer:
  # The web address of a Spark History Server that reads <exporter.archive>/_event-logs. With it, alerts,
  # messages and evenkeel status link to a run's page there.
  url: ""

# Evenkeel's image. It runs the sidecar, input.prepare and Evenkeel's own jobs.
image:
  repository: evenkeel
  tag: 0.3.0
  pullPolicy: IfNotPresent
  # The names of the Secrets that are needed to pull the images.
  pullSecrets: []

# An alert fires when a run is slower or later than this.
sla:
  # How long a run may take, such as 45m.
  duration: ""
  # How long after its end a period must have succeeded. With 3d6h, January is due on 4 February at 06:00.
  due: ""
  # The time zone in which periods end, such as America/New_York.
  timeZone: UTC

input:
  # Where the input is: a path, s3a://BUCKET/PATH, or iceberg:NAME for a table in output.catalog or in a
  # catalog that conf describes. The default depends on the job:
  # /data/input/trips, /data/input/engagement/events or /data/input/revenue/transactions.
  path: ""
  # How long to wait for input that is missing or still arriving, such as 2h.
  waitFor: ""
  # Whether a period that has ended is published although some of its dated folders are missing. Set it for a
  # source that skips days.
  allowMissingDays: false
  # How to fill the input path before the job starts: none, download (for trips) or generate (made-up
  # rows). The path must then be on a disk, not on S3.
  prepare: none
  # With prepare: generate, how many rows to make for each month.
  rows: 2000000
  # With prepare: generate, the share of the rows that get the same key, from 0 to 1.
  hotShare: 0.7
  # With prepare: download, a mirror to download from. Default: the address of New York's taxi commission.
  baseUrl: ""
  # Requests and limits for the container that prepares the input, in place of the defaults that they name.
  resources: {}

output:
  # Where the result goes: a path or s3a://BUCKET/PATH. Default: /data/output/<name>.
  path: ""
  # parquet or iceberg. Default: the format that the output already has, or parquet for a new one.
  format: ""
  # Iceberg's catalog, such as jdbc:postgresql://db/lake?user=evenkeel. Give its password as
  # EVENKEEL_CATALOG_PASSWORD in secretEnv. The default, a SQLite file in the output, works on one node only.
  catalog: ""
  # The table's name in that catalog. Default: evenkeel.<the output's folder>.
  catalogTable: ""

# A database table into which each period's result is loaded too. The url is a JDBC address. Give its
# password as EVENKEEL_WAREHOUSE_PASSWORD in secretEnv.
warehouse:
  url: ""
  table: ""

s3:
  # The address of your S3 server. Leave it empty for AWS.
  endpoint: ""
  region: ""
  # The name of a Secret with the keys AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
  # Without it, the service account's role is used.
  secret: ""

trips:
  # yellow or green. By default the job tells it from the files, and input.prepare takes yellow.
  service: ""
  # The table of taxi zones. Default: taxi_zone_lookup.csv in the input path.
  zones: ""

engagement:
  # Where the table of users is. Default: the folder users beside the input path.
  users: ""

revenue:
  # Where the table of products is. Default: the folder products beside the input path.
  products: ""

sql:
  # The query's text, of up to 100,000 characters. Read it from a file with --set-file sql.query=FILE.
  query: ""
  # The tables that the query reads, each as NAME: a value such as input.path takes. With
  # input.prepare: generate, the tables clicks and users are made in /data/input/sql.
  tables: {}
  # The column of the result that holds each row's date.
  partitionBy: date
  # How many days before the period are read too.
  historyDays: 0

# How Evenkeel's own jobs handle a hot key: auto (the default), none, broadcast, aqe, salt or isolate.
# A custom job takes auto, with which the plugin splits a hot value's partition, or none (the default).
strategy: ""
# More arguments for the job. In them, {period}, {period_start}, {period_end} and {run} are filled in.
# {period_end} is the day after the period's last. For hours, both are times such as 2024-01-15T06:00:00.
args: []

# Your own Spark job. These values are used with job: custom.
custom:
  # An image that starts drivers and executors as Spark's own images do.
  image: ""
  # The version of Spark in that image.
  sparkVersion: 4.1.4
  # A jar or a .py file in the image, such as local:///opt/job/clicks.py.
  file: ""
  # The jar's main class.
  mainClass: ""
  # More Python files or ZIPs, and more jars, each an address such as local:///opt/job/helpers.zip.
  # A local Python file replaces the executors' PYTHONPATH. If your image sets one, repeat it under env.
  pyFiles: []
  jars: []
  # The job's arguments. Those in args, above, follow them.
  args: ["--period", "{period}"]

# The plugin names the hot values of a custom or sql job. It runs in the driver.
plugin:
  enabled: true
  # Requests and limits for the container that copies it, in place of the defaults that they name.
  resources: {}

# Spark settings, such as spark.sql.shuffle.partitions: 400. Put secrets in secretEnv. Set memory and
# cores under driver and executor, because the overhead and the pods are sized from those.
conf: {}
# Environment variables for the driver and the executors, each as NAME: value.
env: {}
# Environment variables that come from Secrets, each as NAME: {name: my-secret, key: password}.
secretEnv: {}
# Secrets to mount as folders of files, each as my-secret: /etc/my-secret.
secretFiles: {}
# More volumes for the pods, and where the driver, the executors and input.prepare mount them, as in a pod's spec.
volumes: []
volumeMounts: []

driver:
  cores: 1
  # The CPU that the pod asks for, such as 500m. Default: its cores.
  cpuRequest: ""
  # The most CPU that it may use. Default: no limit, or its cores if Helm sees a ResourceQuota or a
  # LimitRange that limits CPU.
  cpuLimit: ""
  # The JVM's heap, written as Spark takes it: 512m, 4g or 1t.
  memory: 1g
  # What the pod gets on top of the heap, for Python workers and native memory.
  # Default: a tenth of the memory (four tenths for Python), and at least 384m.
  memoryOverhead: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}

# The same values as for the driver, and the number of executors.
executor:
  instances: 2
  cores: 1
  cpuRequest: ""
  cpuLimit: ""
  memory: 2g
  memoryOverhead: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}

# Lets Spark add and remove executors while the run goes.
dynamicAllocation:
  enabled: false
  minExecutors: 1
  maxExecutors: 10

# Puts the executors on spot nodes and keeps the driver off them. A spot node is one whose label has
# this value. The defaults are what Karpenter sets.
spot:
  enabled: false
  label: karpenter.sh/capacity-type
  value: spot
  tolerations: []

ui:
  # Whether to create the Service <run>-ui, which shows the Spark UI while the driver runs.
  service: false

data:
  # The PersistentVolumeClaim to mount at /data. If it is empty, nothing is mounted.
  claim: evenkeel-data

# The evenkeel chart creates these two accounts.
serviceAccounts:
  driver: evenkeel-driver
  executor: evenkeel-executor

# Labels for the pods and for the run itself.
podLabels: {}
# A driver also gets karpenter.sh/do-not-disrupt: "true" and cluster-autoscaler.kubernetes.io/safe-to-evict: "false",
# unless you give them other values here.
podAnnotations: {}
priorityClassName: ""
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 185
  runAsGroup: 185
  fsGroup: 185
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault

# The sidecar, which watches the driver and reports metrics.
exporter:
  # Where it sends metrics. If the address holds a password, leave this empty and put
  # EVENKEEL_PUSHGATEWAY in secretEnv.
  pushgateway: http://evenkeel-pushgateway:9091
  # Where to keep each run's event log and analysis, in the folder <name>/<run>: a path or
  # s3a://BUCKET/PATH. Default: /data/runs. If data.claim is empty too, they are not kept.
  archive: ""
  # How long the archive keeps a run's event log and analysis, and how long its entry in the history.
  keepArchives: 90d
  keepHistory: 730d
  # Whether metrics, alerts and messages hold every hot value and the text of errors. By default they hold
  # null, empty text, booleans and whole numbers under 100,000, and a hash of any other value.
  showKeys: false
  # Whether every hot value is a hash everywhere, even in the event log and in evenkeel explain. It wins over
  # showKeys. The hash's key is the namespace's, unless secretEnv has EVENKEEL_HASH_SECRET.
  hashKeys: false
  # More options for evenkeel export, such as ["--skew-ratio", "8"].
  args: []
  # Requests and limits, in place of the defaults that they name.
  resources: {}

# These values are used by a template, which is a release without a period.
schedule:
  # Whether to create a CronJob that starts the periods that are ready and have not succeeded.
  enabled: false
  # When the CronJob looks for such periods.
  cron: "*/15 * * * *"
  # The length of the job's periods: month, week, day or hour. evenkeel backfill splits a range by it too.
  every: month
  # How long after its end a period is ready to run.
  after: 0s
  # How many of the latest periods the schedule starts, and the monitor checks against sla.due.
  lookback: 3
  # No period before this one is started or checked.
  since: ""
  # How many runs of one period the schedule starts before it leaves it to a person.
  attempts: 3
  # How often a period that has succeeded is checked for changed input, and run again if it has
  # changed. If it is empty, no period is checked.
  recheck: 24h
  # Requests and limits for the CronJob, in place of the defaults that they name.
  resources: {}

# The Git tag or commit to take this chart from. Argo CD's ApplicationSet reads it. The chart does not.
chart:
  revision: ""
