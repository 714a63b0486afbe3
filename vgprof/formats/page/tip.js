// The note that follows the pointer or the keyboard.
import { $, element, fill } from "./dom.js";

function showTip({ clientX, clientY }, lines) {
  const tip = $("tip");
  fill(tip, lines.filter(Boolean).map((line) => element("div", {}, line)));
  tip.hidden = false;
  tip.style.left = "0";
  tip.style.left = Math.max(0, Math.min(clientX, innerWidth - tip.offsetWidth - 24)) + "px";
  const fitsBelow = clientY + 18 + tip.offsetHeight < innerHeight;
  tip.style.top = (fitsBelow ? clientY + 18 : clientY - tip.offsetHeight - 10) + "px";
}

function hideTip() {
  $("tip").hidden = true;
}

export { showTip, hideTip };
