/** Gives files to the page. */

import type { Visitor } from "../tools/visitor.js";

export const MAP = `<map orientation="orthogonal" width="6" height="3" tilewidth="16" tileheight="16">
  <tileset firstgid="1" source="../sets/rock.tsx"/>
  <layer name="Walls" width="6" height="3"><data encoding="csv">1,0,0,0,0,1,1,0,0,0,0,1,1,1,1,1,1,1</data></layer>
  <objectgroup name="Things"><object id="1" name="Player" x="30" y="16"><point/></object></objectgroup>
</map>`;
export const TILESET = `<tileset name="rock" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>`;

/** Waits for what was given to open, and returns the error that is shown, if any. */
export async function outcome(visitor: Visitor): Promise<string | null> {
  const { page } = visitor;
  await page.locator("#exhibit:visible, #error:visible").waitFor();
  if (await page.locator("#error").isVisible()) return page.locator("#error").innerText();
  await visitor.layer("position");
  return null;
}

export async function drop(visitor: Visitor, files: Record<string, string>): Promise<string | null> {
  await visitor.page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
  return outcome(visitor);
}
