/** Saves a picture of each exhibit in mid-play, on a desktop and on a phone, into the folder that is named. */

import { DESKTOP, PHONE, Venue } from "./visitor.js";

const TICKS = {
  wall: 14,
  corner: 130,
  plate: 150,
  ceiling: 120,
  lift: 200,
  chain: 110,
  slide: 140,
  sword: 34,
  sprites: 130,
  crowd: 10,
  pool: 30,
  ragdoll: 24,
  car: 480,
  level: 70,
};

const [folder = "."] = process.argv.slice(2);
const venue = await Venue.open();
try {
  for (const [name, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    const visitor = await venue.admit(device);
    const save = async (id: string) => {
      await visitor.painted();
      await visitor.page.screenshot({ path: `${folder}/${name}-${id}.png` });
    };
    for (const [id, ticks] of Object.entries(TICKS)) {
      await visitor.go(id);
      await visitor.step(ticks);
      await save(id);
    }
    await visitor.go("own");
    await visitor.page.getByRole("button", { name: "bullets.toml" }).click();
    await visitor.page.locator(".panel").waitFor();
    await visitor.step(3);
    await save("own");
    await visitor.page.close();
  }
} finally {
  await venue.close();
}
