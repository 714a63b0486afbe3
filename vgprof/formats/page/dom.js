// Makes elements. Names and source lines reach the document only as text, never as markup.

const $ = (id) => document.getElementById(id);

// Children that are false, null or undefined are left out.
const present = (children) => children.filter((child) => child || child === "");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...present(children));
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS($("timeline").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function fill(parent, children) {
  const fragment = document.createDocumentFragment();
  for (const child of present(children)) fragment.append(child);
  parent.replaceChildren(fragment);
}

// `role` names what the button does. See keepingFocus.
function button(role, onclick, properties, ...children) {
  const made = element("button", { onclick, ...properties }, ...children);
  made.dataset.role = role;
  return made;
}

// Runs `redraw`, and gives the keyboard to the element that took over the role of the one that had
// it, or else to the heading of the section that it was in.
function keepingFocus(redraw) {
  const old = document.activeElement;
  const section = old?.closest("section");
  redraw();
  if (!old || old.isConnected) return;
  const heir = [...document.querySelectorAll("[data-role]")]
    .find((other) => other.dataset.role === old.dataset.role && other.tabIndex >= 0);
  (heir ?? section?.querySelector("h2"))?.focus({ preventScroll: true });
}

// Scrolls `pane`, and not the page, so that `child` is `share` of the way down it, unless the child
// is in sight above `limit` of the way down.
function scrollPane(pane, child, share, limit = 1) {
  const top = child.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  if (top < 0 || top + child.offsetHeight > limit * pane.clientHeight) {
    pane.scrollTop += top - share * pane.clientHeight;
  }
}

export { $, element, shape, fill, button, keepingFocus, scrollPane };
