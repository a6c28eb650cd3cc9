"""Checks the tab of tab_job.py, live and replayed, as a browser behind a proxy shows it."""

import html
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HERE = Path(__file__).resolve().parent
EVENKEEL = Path(os.environ.get("EVENKEEL", HERE.parent.parent / "evenkeel"))
PLUGIN = os.environ.get(
    "PLUGIN", HERE.parent.parent / "app/cli/target/evenkeel/app/evenkeel-plugin.jar"
)
PICTURES = Path(sys.argv[1]).resolve()
PREFIX = "/team/spark"
QUIET = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
QUIET += " --disable-component-update --disable-sync" + (" --no-sandbox" * (os.geteuid() == 0))


def require(what, holds):
    print(f"  {'ok' if holds else 'FAILED'}: {what}", flush=True)
    if not holds:
        sys.exit(1)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def get(url):
    """The page, or nothing if it is not served yet."""
    with suppress(OSError), urllib.request.urlopen(url, timeout=120) as page:
        return page.read().decode()
    return ""


def wait_for(server, url, pattern):
    deadline = time.monotonic() + 240
    while not (shown := re.search(pattern, get(url), re.DOTALL)):
        if server.poll() is not None or time.monotonic() > deadline:
            break
        time.sleep(2)
    require(f"{url} shows {pattern}", shown)


@contextmanager
def proxy(port):
    """Serves Spark only under PREFIX, as an ingress does."""

    class Forward(BaseHTTPRequestHandler):
        def do_GET(self):
            inner = f"http://127.0.0.1:{port}{self.path.removeprefix(PREFIX)}"
            request = urllib.request.Request(inner, headers={"X-Forwarded-Context": PREFIX})
            try:
                if not self.path.startswith(PREFIX):
                    raise OSError(self.path)
                with urllib.request.urlopen(request, timeout=120) as answer:
                    body = answer.read()
                    self.send_response(200)
                    for name in ("Content-Type", "Content-Security-Policy"):
                        if answer.headers[name]:
                            self.send_header(name, answer.headers[name])
                    self.end_headers()
                    self.wfile.write(body)
            except OSError:
                self.send_error(404)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Forward) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def running(command, log, **environment):
    with log.open("a") as out:
        child = subprocess.Popen(
            command, cwd=log.parent, stdout=out, stderr=out, env=os.environ | environment
        )
    try:
        yield child
    finally:
        child.terminate()
        child.wait()


def in_browser(url, picture):
    """Saves a picture of the page, and returns its document."""
    with tempfile.TemporaryDirectory() as profile:
        options = [
            f"--user-data-dir={profile}",
            "--window-size=1400,760",
            f"--screenshot={PICTURES / picture}",
        ]
        command = [
            shutil.which("chromium") or "chromium-browser",
            *QUIET.split(),
            *options,
            "--dump-dom",
            url,
        ]
        return subprocess.run(
            command, capture_output=True, text=True, check=True, timeout=180
        ).stdout


def check(host, path, picture):
    page = in_browser(f"{host}{PREFIX}{path}/evenkeel/", picture)
    tab = page[page.index('id="evenkeel"') :]
    require(
        "it is among Spark's tabs",
        re.search(rf'href="{PREFIX}{path}/evenkeel/"[^>]*>\s*Evenkeel', page),
    )
    require("a value stays text", "brand=&lt;b&gt;acme&lt;/b&gt;, line=city holds 60%" in tab)
    order = re.findall(r"writing (?:[\w.]+\.)?(\w+)", tab)
    require(f"the costly queries come first: {order}", order[:2] == ["returns", "prices"])
    require("each query has its line", len(set(re.findall(r"tab_job\.py:(\d+)", tab))) == 4)
    require("it says what auto did", "It split the partition among" in tab)
    require("each stage has a plot", tab.count("<svg") >= 4)
    links = {
        html.unescape(link) for link in re.findall(r'<a href="([^"]+)"', tab.split("<footer")[0])
    }
    titles = [
        re.search("Details for (Query|Stage)|Query Details|$", get(host + link))[0]
        for link in links
    ]
    require(f"{len(links)} links open Spark's pages", len(links) >= 8 and all(titles))


def live(folder):
    port = free_port()
    settings = {
        "ui.port": port,
        "driver.host": "127.0.0.1",
        "eventLog.enabled": "true",
        "eventLog.dir": folder / "logs",
    }
    command = [EVENKEEL, "submit", "--report", "report.json", "--", "--master", "local[4]"]
    command += [f"--conf=spark.{name}={value}" for name, value in settings.items()]
    with (
        running([*command, shutil.copy(HERE / "tab_job.py", folder)], folder / "job.log") as job,
        proxy(port) as host,
    ):
        wait_for(
            job, f"{host}{PREFIX}/evenkeel/", r"waited for one task \(2\).{0,700}price the returns"
        )
        check(host, "", "live.png")
    report = json.loads((folder / "report.json").read_text())
    lines = [query["call_site"] for query in report["queries"]]
    require(
        "the report has the lines too",
        len(lines) == 4 and all("tab_job.py:" in line for line in lines),
    )
    return report["application_id"]


def replayed(folder, application):
    port = free_port()
    settings = {"ui.port": port, "fs.logDirectory": folder / "logs", "store.path": folder / "store"}
    options = " ".join(f"-Dspark.history.{name}={value}" for name, value in settings.items())
    command = [
        Path(os.environ["SPARK_HOME"]) / "bin/spark-class",
        "org.apache.spark.deploy.history.HistoryServer",
    ]
    # The second start finds the application in its store, and does not replay it.
    for picture in ("history.png", "history-stored.png"):
        server = running(
            command,
            folder / "history.log",
            SPARK_DAEMON_CLASSPATH=str(PLUGIN),
            SPARK_HISTORY_OPTS=options,
        )
        with server as child, proxy(port) as host:
            wait_for(child, f"{host}{PREFIX}/history/{application}/evenkeel/", "price the returns")
            check(host, f"/history/{application}", picture)


PICTURES.mkdir(parents=True, exist_ok=True)
scratch = Path(tempfile.mkdtemp(prefix="evenkeel-tab-"))
print(f"  the logs are in {scratch}")
for name in ("logs", "store"):
    (scratch / name).mkdir()
replayed(scratch, live(scratch))
logs = (scratch / "job.log").read_text() + (scratch / "history.log").read_text()
require("the plugin logged no fault", "plugin could not" not in logs)
shutil.rmtree(scratch)
