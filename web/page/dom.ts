/** Elements. Text only ever enters the page through here, and so never as markup. */

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element as Kind;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Leaves the element alone if it already says this, so that a selection in it survives. */
export function say(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Whether the keys belong to a text field or a list. */
export function isTyping(): boolean {
  return Boolean(document.activeElement?.matches("input[type=text], select"));
}

export function withUnit(number: string, unit: string): string {
  return ["", "°", "%"].includes(unit) ? number + unit : `${number} ${unit}`;
}

/** Follows one pointer from when it goes down on the element until it lets go. */
export function onDrag(
  element: HTMLElement,
  move: (event: PointerEvent, first: boolean) => void,
  end: () => void,
): void {
  let pointer: number | null = null;
  element.addEventListener("pointerdown", (event) => {
    if (pointer !== null || event.button !== 0) return;
    pointer = event.pointerId;
    element.setPointerCapture(pointer);
    move(event, true);
  });
  element.addEventListener("pointermove", (event) => {
    if (event.pointerId === pointer) move(event, false);
  });
  element.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId !== pointer) return;
    pointer = null;
    end();
  });
}

/** Gives a canvas as many pixels as it covers, and returns how many there are to a CSS pixel. */
export function fit(canvas: HTMLCanvasElement): number {
  const density = Math.min(devicePixelRatio, 2);
  const [width, height] = [Math.round(canvas.clientWidth * density), Math.round(canvas.clientHeight * density)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return density;
}
