/** The objects whose memory is the engine's. */

import type { Engine } from "./engine.js";

/** A world, a shape or another object that lives in the engine. The garbage collector frees it. */
export class Owned {
  /** @internal */
  declare engine: Engine;
  /** @internal */
  declare handle: number;

  /** @internal */
  constructor(engine: Engine, handle: number) {
    own(this, engine, handle);
  }

  /** Frees it now. Closing it again does nothing, and any other use then throws. */
  close(): void {
    this.engine.release(this.handle);
  }
}

// `using` works wherever the platform has it.
const dispose = (Symbol as { dispose?: symbol }).dispose;
if (dispose) Object.defineProperty(Owned.prototype, dispose, { value: Owned.prototype.close });

function own<T extends Owned>(object: T, engine: Engine, handle: number): T {
  object.engine = engine;
  object.handle = handle;
  engine.collected.register(object, handle);
  return object;
}

/** @internal Wraps an object that the engine has made. */
export function adopt<T extends Owned>(prototype: T, engine: Engine, handle: number): T {
  return own(Object.create(prototype), engine, handle);
}

/** @internal */
export function refuseNew(name: string): never {
  throw new TypeError(`a ${name} is not made with new, but by a function that returns one`);
}
