import { toast } from "./dom.js";
import { drawHome, drawMessages } from "./messages.js";
import { drawModal } from "./modal.js";
import { drawNavigation, refreshHome } from "./navigation.js";
import { connect, focus, followPermalink, look, session, visit } from "./session.js";

function redraw() {
  const { people, channels } = session.screen;
  if (!people.some(({ id }) => id === focus.user)) return look({ user: people[0].id });
  const channel = channels.find(({ id }) => id === focus.channel);
  if (!channel) {
    if (focus.target) toast("That message is in a conversation that you cannot see.");
    return visit(channels[0].id);
  }
  drawNavigation(channel);
  drawMessages();
  drawHome();
  drawModal();
}

const url = new URL(location);
if (url.searchParams.has("user")) look({ user: url.searchParams.get("user") });
followPermalink(url);
history.replaceState(null, "", "/");
if (focus.home) refreshHome();
connect(redraw);
