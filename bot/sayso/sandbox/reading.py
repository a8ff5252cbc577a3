"""Works out what a person would see in Block Kit blocks: text, mentions, links and buttons.

It is part of the sandbox, the local stand-in for Slack, whose web page and tests both rely on it. A
parameter named `shown` takes blocks that `drawn` has already converted.
"""

from collections.abc import Iterator

from .json_values import Json, JsonObject, objects
from .mrkdwn import Parser, decode, with_emoji


def drawn(tree: Json) -> Json:
    """Returns blocks as they are displayed: mrkdwn becomes rich text, and plain text is decoded."""
    if isinstance(tree, list):
        return [drawn(branch) for branch in tree]
    if not isinstance(tree, dict):
        return tree
    if tree.get("type") == "mrkdwn":
        autolink = not tree.get("verbatim")
        parser = Parser(bare_links=autolink, bare_names=autolink)
        return {"type": "rich_text", "elements": parser.parse(tree["text"])}
    if tree.get("type") == "plain_text":
        text = decode(tree["text"])
        return tree | {"text": with_emoji(text) if tree.get("emoji", True) else text}
    return {name: drawn(branch) for name, branch in tree.items()}


def words(shown: object) -> str:
    """Returns the visible text, with a line for each paragraph. Mentions stay as `<@U123>`."""
    return "\n".join(_lines(shown))


def pings(shown: object) -> list[str]:
    """Returns the user ids, group ids and "here", "channel" or "everyone" that are mentioned."""
    return _values(shown, "user_id", "usergroup_id", "range")


def links(shown: object) -> list[str]:
    return _values(shown, "url")


def buttons(blocks: list[JsonObject]) -> list[tuple[str, JsonObject]]:
    """Returns a pair for each button: the id of its block, and the button."""
    pairs = []
    for block in blocks:
        for part in objects(block):
            if part.get("type") == "button":
                pairs.append((block["block_id"], part))
    return pairs


def _values(shown: object, *names: str) -> list[str]:
    """Returns the distinct values that these keys have anywhere in the blocks, in order."""
    values = []
    for part in objects(shown):
        values += [part[name] for name in names if name in part]
    return list(dict.fromkeys(values))


def _lines(shown: object) -> Iterator[str]:
    # A button's confirmation is not seen until the button is pressed.
    dialogs = [part["confirm"] for part in objects(shown) if "confirm" in part]
    unseen = {id(part) for part in objects(dialogs)}
    for part in objects(shown):
        if id(part) in unseen:
            continue
        match part.get("type"):
            case "plain_text" | "raw_text":
                yield part["text"]
            case "plain_text_input" if part.get("initial_value"):
                yield part["initial_value"]
            case "rich_text_section" | "rich_text_quote" | "rich_text_preformatted":
                yield "".join(map(_span_text, part["elements"]))


def _span_text(span: JsonObject) -> str:
    match span["type"]:
        case "user":
            return f"<@{span['user_id']}>"
        case "usergroup":
            return f"<!subteam^{span['usergroup_id']}>"
        case "channel":
            return f"<#{span['channel_id']}>"
        case "broadcast":
            return f"<!{span['range']}>"
        case _:
            return str(span.get("text") or span.get("url", ""))
