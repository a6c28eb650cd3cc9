"""Fills a namespace with finished runs of daily jobs, and measures what reads them. ci/bench/monitor calls it."""

import datetime
import http.client
import json
import re
import statistics
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from site_on_kind import run

NAMESPACE = "evenkeel-bench"
JOBS, DAYS = 200, 50
# As under the default retention.
DAYS_WITH_PODS = 30
IDLE_SECONDS = 60
CORE = f"/api/v1/namespaces/{NAMESPACE}"
BATCH = f"/apis/batch/v1/namespaces/{NAMESPACE}"
USAGE = {"application_id": "spark-1", "input_bytes": 10**9, "rows_written": 10**6, "core_hours": 2}
RECORD = {
    "state": "succeeded",
    "duration_ms": 600_000,
    "worst_ratio": 2,
    "error": "",
    "usage": USAGE,
}
connections = threading.local()


def send(method, path, body):
    if not hasattr(connections, "api"):
        connections.api = http.client.HTTPConnection("127.0.0.1", port)
    kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
    connections.api.request(method, path, json.dumps(body), {"Content-Type": kind})
    answer = connections.api.getresponse()
    text = answer.read()
    if answer.status >= 300:
        raise SystemExit(text)
    return text


def add_run(job, age):
    """What a real run leaves. Another controller is named, so that Kubernetes starts no pod for it."""
    day = datetime.datetime.now(datetime.UTC) - datetime.timedelta(days=age + 1)
    made = json.loads(TEMPLATE.replace("job-name", f"job{job}").replace("2000-01-01", f"{day:%F}"))
    made["spec"]["managedBy"] = "evenkeel.dev/benchmark"
    name, end = made["metadata"]["name"], f"{day + datetime.timedelta(days=1):%FT%TZ}"
    uid = json.loads(send("POST", f"{BATCH}/jobs", made))["metadata"]["uid"]
    conditions = [
        {"type": kind, "status": "True", "lastTransitionTime": end}
        for kind in ["SuccessCriteriaMet", "Complete"]
    ]
    send(
        "PATCH",
        f"{BATCH}/jobs/{name}/status",
        {"status": {"conditions": conditions, "startTime": end, "completionTime": end}},
    )
    pod = made["spec"]["template"]
    pod["metadata"] |= {
        "name": name,
        "ownerReferences": [{"apiVersion": "batch/v1", "kind": "Job", "name": name, "uid": uid}],
    }
    labels = pod["metadata"]["labels"] | {"evenkeel.dev/role": "record"}
    metadata = pod["metadata"] | {"name": f"{name}-record", "labels": labels, "annotations": {}}
    send(
        "POST",
        f"{CORE}/configmaps",
        {"metadata": metadata, "data": {"record.json": json.dumps(RECORD, indent=2)}},
    )
    if age < DAYS_WITH_PODS:
        pod["spec"]["schedulerName"] = "none"
        send("POST", f"{CORE}/pods", pod)
        send(
            "PATCH",
            f"{CORE}/pods/{name}/status",
            {"status": {"phase": "Succeeded", "startTime": end}},
        )


def add_jobs(numbers):
    with ThreadPoolExecutor(8) as pool:
        list(
            pool.map(
                lambda pair: add_run(*pair), [(job, age) for job in numbers for age in range(DAYS)]
            )
        )


def start_monitor():
    """Returns once it has read every run and stored its history."""
    start = time.monotonic()
    run(f"kubectl -n {NAMESPACE} scale deployment/evenkeel-monitor --replicas=1")
    run(f"kubectl -n {NAMESPACE} rollout status deployment/evenkeel-monitor --timeout=10m")
    return time.monotonic() - start


def seconds(command):
    times = []
    for _ in range(5):
        start = time.monotonic()
        shown = run(f"./evenkeel {command} job0 --json -n {NAMESPACE}")
        times.append(time.monotonic() - start)
        assert len(json.loads(shown)["runs"]) == DAYS
    return statistics.median(times)


def lists():
    counters = r'apiserver_request_total.*resource="(?:jobs|pods|configmaps|sparkapplications)".*verb="LIST".* (\d+)'
    return sum(map(int, re.findall(counters, run("kubectl get --raw /metrics"))))


def in_monitor(file):
    return run(f"kubectl -n {NAMESPACE} exec deployment/evenkeel-monitor -- cat {file}")


def cpu_seconds():
    return sum(map(int, in_monitor("/proc/1/stat").split()[13:15])) / 100


def measure():
    add_jobs(range(2))
    start_monitor()
    few = {command: seconds(command) for command in ["status", "history"]}
    run(f"kubectl -n {NAMESPACE} scale deployment/evenkeel-monitor --replicas=0")
    add_jobs(range(2, JOBS))
    print(f"With {JOBS * DAYS:,} runs, the monitor is ready after {start_monitor():.0f} s.")
    time.sleep(30)
    # kubectl exec lists pods itself, so it stays outside the counted time.
    cpu, before = cpu_seconds(), lists()
    time.sleep(IDLE_SECONDS)
    listed, cpu = lists() - before, cpu_seconds() - cpu
    peak = int(re.search(r"VmHWM:\s+(\d+)", in_monitor("/proc/1/status"))[1]) // 1024
    restarts = run(
        f"kubectl -n {NAMESPACE} get pods -l app.kubernetes.io/name=evenkeel-monitor -o jsonpath={{..restartCount}}"
    )
    print(f"Idle for {IDLE_SECONDS} s: {listed} list requests, and {cpu:.1f} s of CPU.")
    print(f"Its peak memory is {peak} MiB, and it restarted {restarts} times.")
    ratios = {command: seconds(command) / few[command] for command in few}
    for command, ratio in ratios.items():
        print(f"{command} takes {ratio:.2f} times its {few[command]:.1f} s with 100 runs.")
    return listed == 0 and restarts == "0" and max(ratios.values()) <= 2


VALUES = (
    "operator=none,name=job-name,period=2000-01-01,sla.duration=1h,sla.due=6h,heal.enabled=true"
)
TEMPLATE = run(
    "kubectl create --dry-run=client -o json -f -",
    run(f"helm template x helm/evenkeel-run -n {NAMESPACE} --set {VALUES}"),
)
run(f"kubectl create namespace {NAMESPACE}")
proxy = subprocess.Popen(["kubectl", "proxy", "--port=0"], stdout=subprocess.PIPE, text=True)
try:
    port = int(proxy.stdout.readline().split(":")[-1])
    chart = f"helm template x helm/evenkeel -n {NAMESPACE} --set image.tag=e2e -s templates/accounts.yaml -s templates/monitor.yaml"
    run("kubectl apply -f -", run(chart))
    run(f"kubectl -n {NAMESPACE} scale deployment/evenkeel-monitor --replicas=0")
    if not measure():
        raise SystemExit("A target was missed.")
finally:
    proxy.terminate()
    run(f"kubectl delete namespace {NAMESPACE} --wait=false")
