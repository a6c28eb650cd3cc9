"""Trips on kind from S3: the chart's defaults against straightforward Spark. ci/bench/cluster calls it."""

import json
import shutil
import sys
import time
from dataclasses import dataclass, field
from datetime import datetime

import inputs
from site_on_kind import NAMESPACE, Site, kubectl, run
from timing import COMET, DIR, Variant, compare, goal, output, require_engine, require_equal

FILE, ZONES = "yellow_tripdata_2024-01.parquet", "taxi_zone_lookup.csv"

# All else is the chart's default. Its three pods would ask for more cores than a small node has.
COMMON = {
    "operator": "none",
    "period": "2024-01",
    "image": {"tag": "e2e"},
    "data": {"claim": ""},
    "s3": {"endpoint": "http://s3:8333", "region": "us-east-1", "secret": "s3"},
    "env": {"AWS_EC2_METADATA_DISABLED": "true"},
    "driver": {"cpuRequest": "100m"},
    "executor": {"cpuRequest": "100m"},
    "input": {"path": "s3a://lake/in"},
}

# What any job needs to reach this server with the image's jars.
S3 = {
    "spark.hadoop.fs.s3a.endpoint": "http://s3:8333",
    "spark.hadoop.fs.s3a.endpoint.region": "us-east-1",
    "spark.hadoop.fs.s3a.path.style.access": "true",
    "spark.hadoop.fs.s3a.input.stream.type": "classic",
    "spark.hadoop.fs.s3a.multipart.threshold": "5G",
    "spark.hadoop.fs.s3a.aws.credentials.provider": (
        "software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider"
    ),
}


@dataclass
class Release(Variant):
    """A run of the chart, timed from the start of the driver's container to its end."""

    values: dict = field(default_factory=dict)
    executor_memory: set = field(default_factory=set)

    def run(self):
        name = f"race{time.time_ns() // 10**9}"
        values = json.dumps(COMMON | {"name": name} | self.values).replace("OUTPUT", name)
        run(f"helm install -n {NAMESPACE} {name} helm/evenkeel-run --values -", values)
        state = self.await_driver(name)
        log = kubectl(f"logs --tail=-1 -c spark-kubernetes-driver -l {role(name, 'driver')}")
        (DIR / f"{self.output.name}.log").write_text(log)
        if state["exitCode"] != 0:
            sys.exit(f"{self.name} failed. See {DIR / self.output.name}.log")
        start, end = (datetime.fromisoformat(state[key]) for key in ("startedAt", "finishedAt"))
        self.seconds.append((end - start).total_seconds())
        shutil.rmtree(self.output, ignore_errors=True)
        site.download(name, self.output)
        self.reports += [json.loads(one.read_text()) for one in self.output.glob("*/reports/*")]
        run(f"helm uninstall -n {NAMESPACE} {name} --wait")

    def await_driver(self, name):
        """Asks seldom, since the node's cores are the job's."""
        for _ in range(240):
            time.sleep(5)
            for pod in pods(role(name, "executor")):
                self.executor_memory.add(
                    pod["spec"]["containers"][0]["resources"]["limits"]["memory"]
                )
            for pod in pods(role(name, "driver")):
                for container in pod["status"].get("containerStatuses", []):
                    if "terminated" in container["state"]:
                        return container["state"]["terminated"]
        sys.exit(f"The driver of {self.name} has not ended in 20 minutes.")


def role(name, which):
    return f"evenkeel.dev/name={name},evenkeel.dev/role={which}"


def pods(selector):
    return json.loads(kubectl(f"get pods -o json -l {selector}"))["items"]


def release(name, values):
    return Release(name, [], output(name), values=values)


def evenkeel(name, conf):
    return release(name, {"output": {"path": "s3a://lake/OUTPUT"}, "conf": conf})


def straightforward(name, conf, overhead):
    """A job of the user's own, in Evenkeel's image but with none of its tuning."""
    paths = [f"s3a://lake/in/{FILE}", f"s3a://lake/in/{ZONES}", "s3a://lake/OUTPUT"]
    return release(
        name,
        {
            "job": "custom",
            "custom": {
                "image": "evenkeel-straightforward:e2e",
                "file": "local:///opt/job/straightforward.jar",
                "mainClass": "dev.evenkeel.bench.Straightforward",
                "args": ["trips", "2024-01", *paths],
            },
            "plugin": {"enabled": False},
            "env": COMMON["env"] | {"EVENKEEL_ARCHIVE": "off"},
            "executor": COMMON["executor"] | {"memoryOverhead": overhead},
            "conf": S3 | conf,
        },
    )


# Plain Spark gets Comet's gigabyte as overhead, so that the pods are of one size.
plain, own = straightforward("Spark", {}, "1408m"), evenkeel("Evenkeel", {})
variants = [
    variant
    for variant in (
        plain,
        straightforward("Spark with Comet", COMET, "384m"),
        own,
        evenkeel("without Comet", {"spark.comet.enabled": "false"}),
    )
    if variant.name in sys.argv[1:] or not sys.argv[1:]
]

with Site() as site:
    folder = inputs.trips(100_000_000)
    for file in (FILE, ZONES):
        site.upload(folder / file, f"in/{file}")
    compare("trips on kind from S3, 100,000,000 rows", *variants)
    for variant in variants:
        print(f"  {variant.name}: executor pods of {', '.join(sorted(variant.executor_memory))}")
    require_engine(own, "comet")
    require_equal(*variants)
    if plain.seconds and own.seconds:
        goal("times as fast as Spark", plain.median / own.median, least=4)
