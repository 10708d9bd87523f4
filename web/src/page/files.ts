// Files that come into the page, and one that leaves it.
import { create, element } from "./dom.ts";

export function onFiles(take: (files: File[]) => void): void {
  const picker = element("files", HTMLInputElement);
  element("open", HTMLButtonElement).onclick = () => picker.click();
  picker.onchange = () => {
    take([...(picker.files ?? [])]);
    // So that the same file can be chosen again.
    picker.value = "";
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") take([...(event.dataTransfer?.files ?? [])]);
    });
  }
}

export function download(name: string, bytes: Uint8Array): void {
  const href = URL.createObjectURL(new Blob([bytes.slice()]));
  create("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
