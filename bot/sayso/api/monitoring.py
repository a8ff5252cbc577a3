"""Serves `/healthz`, `/readyz` and `/metrics`, for load balancers and Prometheus.

These routes need no token, so they never show the text of a ticket or a gate. The routes'
docstrings are published in the OpenAPI schema.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Iterator

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from sayso.domain.values import JsonObject
from sayso.errors import Unavailable
from sayso.store import install, statistics
from sayso.store.database import Database
from sayso.store.pooler import has_spare_connection

_PROBE_SECONDS = 2
"""How long `/readyz` waits for its trial write before it calls the database unreachable."""


class Metrics(Collector):
    """Collects what `/metrics` reports to Prometheus.

    Each replica times its own acknowledgements to Slack. Every other metric is read from the
    database, so all replicas report the same value.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        # With `auto_describe`, registering would call `collect`, and so read the database.
        self.registry = CollectorRegistry(auto_describe=False)
        self.registry.register(self)
        self.ack_seconds = Histogram(
            "sayso_ack_seconds",
            "Time from a Slack interaction's arrival to its acknowledgement",
            buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3),
            registry=self.registry,
        )

    def collect(self) -> Iterator[Metric]:
        try:
            measured = list(self._measure())
        except Unavailable:
            measured = []
        yield GaugeMetricFamily("sayso_database_up", "1 if the database answers", bool(measured))
        yield from measured

    def _measure(self) -> Iterator[Metric]:
        with self._database.read() as reader:
            health = statistics.health(reader)
            verdict_counts = statistics.verdicts_given(reader)
        yield from self._gauges(health)
        yield from _verdict_counters(verdict_counts)

    def _gauges(self, health: statistics.Health) -> Iterator[Metric]:
        age = 0.0
        if health.oldest:
            age = (self._database.clock() - health.oldest).total_seconds()
        gauges = [
            ("pending_gates", "Gates that wait for a verdict", health.pending),
            ("oldest_gate_age_seconds", "How long the oldest pending gate has waited", age),
            ("failed_runs", "Runs that wait for Retry or Give up", health.failed_runs),
            ("undelivered_messages", "Messages that Slack has yet to take", health.undelivered),
            ("failing_webhooks", "Webhooks whose last attempt failed", health.failing_webhooks),
            ("failed_jobs", "Jobs that ran out of attempts", len(self._database.failed_jobs())),
        ]
        for name, meaning, value in gauges:
            yield GaugeMetricFamily(f"sayso_{name}", meaning, value)


def _verdict_counters(counts: dict[tuple[str, str], int]) -> Iterator[Metric]:
    """Yields the counters of verdicts, from counts with keys such as ("rule", "approved").

    An allowance is a person's yes to later gates of the same action, which then need no click.
    """
    asked = CounterMetricFamily("sayso_verdicts", "Gates put to people", labels=["status"])
    for status in ("approved", "rejected", "responded", "expired"):
        asked.add_metric([status], counts.get(("people", status), 0))
    yield asked
    unasked = CounterMetricFamily(
        "sayso_unasked_verdicts", "Gates settled with no click", labels=["by", "status"]
    )
    for labels in (("rule", "approved"), ("rule", "rejected"), ("allowance", "approved")):
        unasked.add_metric(labels, counts.get(labels, 0))
    yield unasked


def routes(
    database: Database,
    metrics: Metrics,
    is_listening: Callable[[], Awaitable[bool]],
    server_problems: Callable[[], dict[str, str]],
) -> APIRouter:
    """Returns the three routes.

    `is_listening` says whether Slack's requests can reach this replica. `server_problems` returns
    the problem of each Agent Server that has one, by its graph's name.
    """
    router = APIRouter()
    probing = asyncio.Lock()  # only one PostgreSQL connection is set aside for this check

    def write_and_read_problems() -> dict[str, str]:
        """Writes a row of random text, and returns Slack's errors by channel."""
        # The check must write, since a standby or a database with a full disk still answers reads.
        # The text is long and random, so that it needs new space however it is compressed.
        with database.write() as tx:
            install.put(tx.connection, "probe", secrets.token_hex(2000))
            return statistics.slack_problems(tx)

    async def has_connections() -> bool:
        """Returns whether the database would accept one more connection."""
        if database.is_sqlite:
            return True
        async with probing:
            return await asyncio.to_thread(has_spare_connection, database.url)

    @router.get("/healthz")
    async def healthz() -> dict[str, str]:
        """Answers 200 while the process is up."""
        return {"status": "ok"}

    @router.get("/readyz")
    async def readyz() -> JSONResponse:
        """Answers 503 unless the database takes writes. The body lists any other problems."""
        try:
            problems = await asyncio.wait_for(
                asyncio.to_thread(write_and_read_problems), _PROBE_SECONDS
            )
        except (Unavailable, TimeoutError):
            return JSONResponse({"status": "unavailable", "database": "unreachable"}, 503)
        if not await is_listening():
            problems["socket"] = "disconnected"
        servers = server_problems()
        lacks_connections = not await has_connections()
        readiness: JsonObject = {
            "status": "degraded" if problems or servers or lacks_connections else "ok",
            "database": "no connection to spare" if lacks_connections else "ok",
            "slack": problems,
        }
        if servers:
            readiness["agent_servers"] = servers
        return JSONResponse(readiness)

    @router.get("/metrics")
    def get_metrics() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return router
