// Print what people do: node actions.js [URL] [TOKEN]
import { Client } from "../bodycue.js";

const [url, token] = process.argv.slice(2);

new Client(url, { token })
  .subscribe()
  .on("action.start", (event) =>
    console.log(`${event.person} starts ${event.label} at ${event.position.z.toFixed(1)} m`),
  )
  .on("action.end", (event) => console.log(`${event.person} ends ${event.label} (${event.reason})`));
