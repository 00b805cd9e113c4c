/** The last step of `web/serve`. */

import { serve } from "./server.js";

try {
  console.log(`The playground is at ${(await serve(Number(process.argv[2]))).url}  (Ctrl+C stops it)`);
} catch (error) {
  console.error(`error: ${(error as Error).message}. To use another port: web/serve PORT`);
  process.exit(2);
}
