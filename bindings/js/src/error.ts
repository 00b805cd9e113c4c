/** Why a call was refused. The world is then as it was before. A value of the wrong type gives a `TypeError` instead. */
export class MuroError extends Error {
  override readonly name = "MuroError";
  /** A name for the cause, such as `NO_SUCH_BODY`, which stays the same in later releases. */
  readonly code: string;
  /** The option or argument at fault, such as `linearDamping`, if the fault lies with one. */
  readonly field: string | null;

  constructor(code: string, message: string, field: string | null = null, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.field = field;
  }
}
