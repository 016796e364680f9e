"""`ui`: MLflow's UI on this folder's store. A bare `mlflow ui` would open an empty one."""

import logging
import os
import socket
import sys
from collections.abc import Sequence

from despite_runner.cli.usage import parser_for
from despite_runner.config.schema import TrackingConfig
from despite_runner.storage.mlflow_store import LOCAL_DATABASE, QUIET_ENVIRONMENT, local_uri, open_experiment
from despite_runner.support.errors import InputError

HOST = "127.0.0.1"

log = logging.getLogger(__name__)


def main(arguments: Sequence[str]) -> int:
    """Serve MLflow's UI, in place of this process."""
    parser = parser_for("ui")
    parser.add_argument("-p", "--port", type=int, default=5000, help="the port on 127.0.0.1 (default 5000)")
    port = parser.parse(arguments).port
    if not LOCAL_DATABASE.exists():
        log.warning("%s does not exist yet; runs started in this folder will appear", LOCAL_DATABASE)
    _check_is_free(port)
    _, experiment = open_experiment(TrackingConfig(tracking_uri=local_uri()))
    view = f"#/experiments/{experiment}/runs?workflowType=machine_learning"
    log.info("MLflow's UI is starting (Ctrl-C stops it). The runs are at:\nhttp://%s:%d/%s", HOST, port, view)
    server = ["server", "--backend-store-uri", local_uri(), "--host", HOST, "--port", str(port), "--workers", "1"]
    # The job runner starts several more processes, for features that we do not use.
    environment = os.environ | QUIET_ENVIRONMENT | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    # MLflow takes this process's place, so that signals reach it.
    os.execve(sys.executable, [sys.executable, "-m", "mlflow", *server], environment)


def _check_is_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError) as error:
        raise InputError(f"port {port} is in use or not allowed; choose another with --port") from error
