import { element } from "./dom.ts";

const notice = element("notice", HTMLParagraphElement);
let timer = 0;

function show(text: string, className: string, seconds: number): void {
  Object.assign(notice, { textContent: text, hidden: false, className: `card ${className}` });
  clearTimeout(timer);
  timer = setTimeout(() => (notice.hidden = true), 1000 * seconds);
}

export function tell(text: string): void {
  show(text, "", 5);
}

export function complain(error: unknown): void {
  show(error instanceof Error ? error.message : String(error), "error", 12);
}
