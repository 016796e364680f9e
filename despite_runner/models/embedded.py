"""llama.cpp's server, run inside this process on a loopback port."""

import os
import secrets
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from despite_runner.models.exchange import ModelUnavailableError
from despite_runner.support.errors import one_line


@dataclass(frozen=True)
class EmbeddedServer:
    """A running llama.cpp server. It has no stop method: it runs until the last reference to it is gone."""

    api_base: str
    key: str
    handle: Any


# The jobs of a sweep share a server. Two can stay loaded, for a job whose roles have different models.
@lru_cache(maxsize=2)
def start_server(weights: Path, context: int, slots: int, threads: int | None, reuse_prefix: bool) -> EmbeddedServer:
    """A server of these weights, which only callers with its random key can use. `context` is per slot."""
    # Threads that wait for each other by spinning are slower than one thread as soon as the cores are shared.
    # OpenMP reads this when it is loaded. Builds without OpenMP go by `poll`.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    import xllamacpp
    from joblib import cpu_count

    key = secrets.token_hex(16)
    settings = xllamacpp.CommonParams()
    settings.model.path = str(weights)
    # Otherwise replies would name the file's path, and carry it into the run's records.
    settings.model_alias = {weights.name}
    settings.hostnames = ["127.0.0.1"]
    settings.api_keys = [key]
    settings.ui = False
    settings.offline = True
    settings.warmup = False
    settings.verbosity = -1
    settings.n_parallel = slots
    settings.n_ctx = context * slots
    settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = threads or cpu_count(True)
    settings.cpuparams.poll = settings.cpuparams_batch.poll = 0
    # Reusing another prompt's prefix changes the arithmetic, and so makes a reply depend on the one before.
    settings.cache_prompt = reuse_prefix
    settings.cache_ram_mib = 0
    try:
        server = xllamacpp.Server(settings)
    except RuntimeError as error:
        raise ModelUnavailableError(f"{weights}: llama.cpp cannot load it ({one_line(error)})") from error
    return EmbeddedServer(f"{server.listening_address}/v1", key, server)
