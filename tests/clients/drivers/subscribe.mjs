// Prints the JavaScript client's events as JSON lines.
import { Client } from "../../../clients/javascript/bodycue.js";

const { url, token, labels, include } = JSON.parse(process.argv[2]);

new Client(url, { token })
  .subscribe({ labels: labels?.split(","), include: include?.split(",") })
  .on("*", (event) => console.log(JSON.stringify(event)))
  .on("error", (error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
