"""A namespace on kind with helm/evenkeel and an S3 server, for the race on a cluster."""

import http.client
import json
import os
import re
import subprocess
import time
from urllib.parse import quote

NAMESPACE = "evenkeel-race"
KEYS = {"accessKey": "evenkeel", "secretKey": "only-for-tests"}
IDENTITIES = {"identities": [{"name": "race", "actions": ["Admin"], "credentials": [KEYS]}]}

SECRET = {
    "apiVersion": "v1",
    "kind": "Secret",
    "metadata": {"name": "s3"},
    "stringData": {
        "identities.json": json.dumps(IDENTITIES),
        "AWS_ACCESS_KEY_ID": KEYS["accessKey"],
        "AWS_SECRET_ACCESS_KEY": KEYS["secretKey"],
    },
}

VOLUME = {
    "apiVersion": "v1",
    "kind": "PersistentVolume",
    "metadata": {"name": NAMESPACE},
    "spec": {
        "storageClassName": NAMESPACE,
        "capacity": {"storage": "1Gi"},
        "accessModes": ["ReadWriteOnce"],
        "hostPath": {"path": f"/tmp/{NAMESPACE}", "type": "DirectoryOrCreate"},
    },
}


def run(command, text=None):
    return subprocess.run(
        command.split(), input=text, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def kubectl(words, text=None):
    return run(f"kubectl -n {NAMESPACE} {words}", text)


def remove():
    run(f"helm uninstall -n {NAMESPACE} evenkeel --ignore-not-found")
    run(f"kubectl delete --ignore-not-found namespace/{NAMESPACE} persistentvolume/{NAMESPACE}")


class Site:
    """Reaches the bucket through SeaweedFS's plain HTTP view, forwarded to loopback."""

    def __enter__(self):
        remove()
        run(f"kubectl create namespace {NAMESPACE}")
        for manifest in (SECRET, VOLUME):
            kubectl("apply -f -", json.dumps(manifest))
        kubectl("apply -f ci/e2e/s3/server.yaml")
        values = f"image.tag=e2e,data.enabled=false,pushgateway.storageClass={NAMESPACE}"
        if image := os.environ.get("E2E_MONITORING_IMAGE"):
            values += f",pushgateway.image={image},pushgateway.command={{prometheus-pushgateway}}"
        run(f"helm install -n {NAMESPACE} evenkeel helm/evenkeel --wait --set {values}")
        kubectl("wait pod/s3 --for=condition=Ready --timeout=3m")
        self.forward = subprocess.Popen(
            ["kubectl", "-n", NAMESPACE, "port-forward", "--address=127.0.0.1", "pod/s3", ":8888"],
            stdout=subprocess.PIPE,
            text=True,
        )
        port = re.search(r":(\d+) ->", self.forward.stdout.readline())[1]
        self.filer = http.client.HTTPConnection("127.0.0.1", int(port), blocksize=1 << 20)
        return self

    def __exit__(self, failure, *details):
        self.forward.terminate()
        if not failure:
            remove()

    def request(self, method, key, body=None):
        path = f"/buckets/lake/{quote(key)}"
        self.filer.request(method, path, body, {"Accept": "application/json"})
        answer = self.filer.getresponse()
        content = answer.read()
        if answer.status >= 300:
            raise OSError(f"{method} {key}: {answer.status} {content[:200]}")
        return content

    def upload(self, file, key):
        """The server refuses the first files, until it has made a volume."""
        for _ in range(30):
            try:
                self.request("PUT", "ready", bytes(4096))
                break
            except OSError:
                self.filer.close()
                time.sleep(2)
        with open(file, "rb") as content:
            self.request("PUT", key, content)

    def download(self, key, folder):
        self.filer.close()
        self.copy(key, folder)

    def copy(self, key, folder):
        folder.mkdir(parents=True)
        for entry in json.loads(self.request("GET", f"{key}/"))["Entries"] or []:
            name = entry["FullPath"].rsplit("/", 1)[1]
            # Only rows and reports: the server may still be removing a commit's empty folders.
            if not re.fullmatch(r".*=.*|.*\.parquet|_evenkeel|reports|\d.*\.json", name):
                continue
            # Go's mark for a folder.
            if entry["Mode"] >> 31:
                self.copy(f"{key}/{name}", folder / name)
            else:
                (folder / name).write_bytes(self.request("GET", f"{key}/{name}"))
