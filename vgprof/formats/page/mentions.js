// Sites and types that are named outside the tables: see html_mentions.h.
import { button, element } from "./dom.js";
import { profile } from "./profile.js";
import { change, currentEvent, currentLens } from "./view.js";

const nameMention = ({ name, place }) => (place ? `${name} ${place}` : name);

// Its name, which selects its row if the lens has one. `eventName` takes the place of an event of
// code, in which the row has no cost.
function drawMention(role, mention, eventName, text = nameMention(mention)) {
  if (!currentLens().byKey.has(mention.key)) return element("span", {}, text);
  const choose = () => {
    const keeps = !currentEvent().isOfCode || !profile.events.some((e) => e.name === eventName);
    change({ select: mention.key, zoom: "", ...(keeps ? {} : { event: eventName }) });
  };
  return button(role, choose, { className: "link" }, text);
}

export { nameMention, drawMention };
