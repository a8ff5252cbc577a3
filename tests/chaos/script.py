"""What a seed will do: runs and mishaps, in one order."""

from dataclasses import dataclass
from itertools import cycle
from random import Random

# Each graph, with the items that it asks about.
SHAPES = {
    "flaky": ("a", "b"),
    "linear": ("a",),
    "two_gates": ("a", "b"),
    "one_node": ("a", "b"),
    "subgraph": ("a", "b"),
    "fan_out": ("a", "b", "c"),
    "batched": ("a", "b"),
    "per_call": ("a", "b"),
    "functional": ("a",),
    "quorum": ("a",),
    "harmful": ("a",),
    "slow": ("a",),
    "triage": ("refund",),
    "external": ("a",),  # no graph: the people who submit it wait, act and report
}
SLACK_FAULTS = ("rate_limit", "server_error", "lost_reply", "lost_update", "dropped_sockets")
FIRST_ORDER = 5000
KILLED_ITSELF = 13


@dataclass(frozen=True)
class Load:
    """How much happens on one database."""

    database: str
    servers: int
    runs: int
    at_once: int
    kills: int = 0
    freezes: int = 0
    restarts: int = 0
    faults: int = 0
    outages: int = 0
    failovers: int = 0
    drops: int = 0
    stalls: int = 0
    full_disks: int = 0
    killers: int = 0
    """How many runs kill their server each time that they act, until a person retries them."""


FULL = (
    Load(
        "postgres",
        3,
        700,
        30,
        kills=70,
        freezes=8,
        restarts=1,
        faults=60,
        outages=2,
        failovers=2,
        drops=6,
        stalls=2,
        killers=3,
    ),
    Load("sqlite", 1, 300, 20, kills=32, freezes=2, faults=25, outages=1, full_disks=3, killers=2),
)
SHORT = (
    Load(
        "postgres",
        3,
        44,
        12,
        kills=6,
        freezes=1,
        restarts=1,
        faults=10,
        outages=1,
        failovers=1,
        drops=1,
    ),
    Load("sqlite", 1, 22, 8, kills=3, faults=5, full_disks=1),
)


@dataclass(frozen=True)
class Case:
    thread: str
    shape: str
    amounts: dict[str, int]
    """By item. No two are alike and edits are all below 100, so a mix-up shows in the amount."""
    order: int
    seed: int

    @property
    def quorum(self):
        return 2 if self.shape == "quorum" else 1


def write(load, seed):
    """Cases, and mishaps by name. The first cases go ahead, so that each mishap has work to hit."""
    random = Random(f"{seed} {load.database}")
    cases = [
        _case(number, shape, random)
        for number, shape in zip(range(load.runs), cycle(SHAPES), strict=False)
    ]
    random.shuffle(cases)
    mishaps = ["kill"] * load.kills + ["freeze"] * load.freezes + ["outage"] * load.outages
    mishaps += ["restart"] * load.restarts + ["failover"] * load.failovers + ["drop"] * load.drops
    mishaps += ["stall"] * load.stalls + ["full_disk"] * load.full_disks
    mishaps += [SLACK_FAULTS[each % len(SLACK_FAULTS)] for each in range(load.faults)]
    random.shuffle(mishaps)
    ahead = load.at_once
    places = list(enumerate(cases))
    for number, mishap in enumerate(mishaps):
        places.append((ahead + (load.runs - ahead) * number / len(mishaps), mishap))
    return [step for _, step in sorted(places, key=lambda pair: pair[0])]


def _case(number, shape, random):
    amounts = {item: 1000 + 10 * number + place for place, item in enumerate(SHAPES[shape])}
    return Case(
        thread=f"{shape}-{number}",
        shape=shape,
        amounts={"refund": 120} if shape == "triage" else amounts,
        order=FIRST_ORDER + number // len(SHAPES),
        seed=random.getrandbits(32),
    )
