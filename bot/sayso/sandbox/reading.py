"""What Slack makes of blocks: what it shows, whom it pings and what it links."""

from collections.abc import Iterator
from typing import Any

from .mrkdwn import Reader, decode, with_emoji
from .wire import Json, objects


def drawn(tree: Any) -> Any:
    """Blocks as they are shown: mrkdwn becomes rich text, and plain text is decoded."""
    if isinstance(tree, list):
        return [drawn(branch) for branch in tree]
    if not isinstance(tree, dict):
        return tree
    if tree.get("type") == "mrkdwn":
        live = not tree.get("verbatim")
        reader = Reader(bare_links=live, bare_names=live)
        return {"type": "rich_text", "elements": reader.read(tree["text"])}
    if tree.get("type") == "plain_text":
        text = decode(tree["text"])
        return tree | {"text": with_emoji(text) if tree.get("emoji", True) else text}
    return {name: drawn(branch) for name, branch in tree.items()}


def words(shown: object) -> str:
    """The text of drawn blocks, a line for each paragraph. Mentions keep their bracket syntax."""
    return "\n".join(_lines(shown))


def pings(shown: object) -> list[str]:
    """The user ids, group ids and "here", "channel" or "everyone" that drawn blocks mention."""
    return _values(shown, "user_id", "usergroup_id", "range")


def links(shown: object) -> list[str]:
    return _values(shown, "url")


def buttons(blocks: list[Json]) -> list[tuple[str, Json]]:
    """Each button, after the id of its block."""
    return [
        (block["block_id"], each)
        for block in blocks
        for each in objects(block)
        if each.get("type") == "button"
    ]


def _values(shown: object, *names: str) -> list[str]:
    found = (each[name] for each in objects(shown) for name in names if name in each)
    return list(dict.fromkeys(found))


def _lines(shown: object) -> Iterator[str]:
    for each in objects(shown):
        match each.get("type"):
            case "plain_text":
                yield each["text"]
            case "plain_text_input" if each.get("initial_value"):
                yield each["initial_value"]
            case "rich_text_section" | "rich_text_quote" | "rich_text_preformatted":
                yield "".join(map(_run, each["elements"]))


def _run(run: Json) -> str:
    match run["type"]:
        case "user":
            return f"<@{run['user_id']}>"
        case "usergroup":
            return f"<!subteam^{run['usergroup_id']}>"
        case "channel":
            return f"<#{run['channel_id']}>"
        case "broadcast":
            return f"<!{run['range']}>"
        case _:
            return str(run.get("text") or run.get("url", ""))
