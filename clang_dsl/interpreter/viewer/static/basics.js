// Small helpers for the rest of the page.

/** `make("p.note", { hidden: true }, "text")`. A string is always text, never markup. */
export function make(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("on")) element[key] = value;
    else if (key === "style") element.style.cssText = value;
    else if (value !== false) element.setAttribute(key, value === true ? "" : value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export function button(text, onclick, properties = {}) {
  return make("button", { type: "button", onclick, ...properties }, text);
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** For comparing text, whatever its case and accents. */
export const folded = (text) =>
  text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

export const counted = (count, noun, plural = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

/** A cell for people to read. Four digits get no comma, as they may be a year. */
export function readable(cell, digits = 5) {
  if (typeof cell !== "number") return cell ?? "";
  const size = Math.abs(cell);
  if (Number.isNaN(cell)) return "";
  if (size >= 1e15 || (size && size < 1e-4)) return cell.toExponential(digits - 2);
  const whole = size < 1 ? 0 : Math.floor(Math.log10(size)) + 1;
  const maximumSignificantDigits = Math.max(digits, whole);
  return cell.toLocaleString("en", { maximumSignificantDigits, useGrouping: size >= 1e4 });
}
