// Data becomes text nodes and attributes here, and is never parsed as HTML.

export const byId = (id) => document.getElementById(id);

/** h("button.primary", {onclick}, "Approve") */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value || value === 0) node.setAttribute(name, value);
  }
  node.classList.add(...classes);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const drawnFrom = new WeakMap();

/**
 * Fills `parent` from [data, draw] pairs. A node whose data is unchanged stays in place, so an
 * update elsewhere takes away no focus, selection or half-made click.
 */
export function patch(parent, items) {
  const old = new Map([...parent.children].map((node) => [drawnFrom.get(node), node]));
  const nodes = items.filter(Boolean).map(([data, draw]) => {
    const key = JSON.stringify(data);
    const node = old.get(key) ?? draw(data);
    drawnFrom.set(node, key);
    return node;
  });
  const kept = new Set(nodes);
  for (const node of [...parent.children]) if (!kept.has(node)) node.remove();
  nodes.forEach((node, index) => {
    if (parent.children[index] !== node) parent.insertBefore(node, parent.children[index] ?? null);
  });
}

export const appIcon = () => h("img.avatar", { src: "/sandbox/static/icon.svg", alt: "" });

export const plural = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

let toastTimer;

export function toast(text, kind = "problem") {
  Object.assign(byId("toast"), { textContent: text, className: kind, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), 6000);
}
