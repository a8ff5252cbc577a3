"""What happened, in numbers."""


def count(evidence, violations):
    load, clicks, paid = evidence.load, evidence.clicks, evidence.noted("paid")
    left = {row["visit"] for row in evidence.noted("leave")}
    cut_short = {row["worker"] for row in evidence.noted("enter") if row["visit"] not in left}
    submitted = {row.thread for row in evidence.entries("submitted")}
    cases = {case.thread for case in evidence.cases}
    referrals = [row.detail["note"] for row in evidence.entries("referred")]
    return {
        "runs": len(submitted & cases),
        "routine payments": len(submitted - cases),
        "  approved by rule": sum("by_rule" in row.detail for row in evidence.entries("approved")),
        "  past a limit": sum("may approve" in note for note in referrals),
        "submissions": len(evidence.submissions),
        "gates": len(evidence.entries("asked")),
        "clicks": len(clicks),
        "  not acknowledged": sum(click.answer == "none" for click in clicks),
        "refusals": len(evidence.entries("refused")),
        "edits": len(evidence.entries("edited")),
        "rejections": len(evidence.entries("rejected")),
        "retries": len(evidence.entries("retried")),
        "refunds": len(evidence.refunds),
        "kills": len(evidence.deaths) - load.servers,
        "  inside a node": len(cut_short),
        "freezes": load.freezes,
        "database outages": len(evidence.database_down),
        "Slack faults": load.faults + load.outages,
        "  calls that failed": evidence.faulted_calls,
        "actions": len(paid),
        "  repeats": len(paid) - len({(row["thread"], row["item"]) for row in paid}),
        "stopped at the bound": sum(
            "cut short" in e.detail["error"] for e in evidence.entries("failed")
        ),
        "posts retracted": sum(post.kind == "retracted" for post in evidence.posts),
        "violations": sum(map(len, violations.values())),
        "seconds": round(evidence.seconds),
    }


def table(columns):
    """`columns` has the figures of each database."""
    rows = [["", *columns, "all"]]
    for name in next(iter(columns.values())):
        numbers = [figures[name] for figures in columns.values()]
        rows.append([name, *numbers, sum(numbers)])
    return "\n".join(f"{name:<20}" + "".join(f"{n:>10}" for n in cells) for name, *cells in rows)
