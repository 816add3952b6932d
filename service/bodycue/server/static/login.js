// The token: taken from the address or asked for, and kept for this tab only.

import { tokenIn } from "./bodycue.js";
import { $ } from "./dom.js";

const KEY = "bodycue-token";

/** Moves a token out of the address, where an audience, a bookmark or the history would see it. */
export function currentToken() {
  const address = new URL(location);
  const given = tokenIn(address);
  if (!given) return storage()?.getItem(KEY) ?? "";
  address.hash = "";
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
  storage()?.setItem(KEY, given);
  return given;
}

export function askForToken(wasWrong, given) {
  storage()?.removeItem(KEY);
  const dialog = $("login");
  $("login-problem").textContent = wasWrong ? "That token was not accepted." : "";
  dialog.oncancel = (event) => event.preventDefault();
  dialog.onsubmit = (event) => {
    event.preventDefault();
    const token = $("token").value.trim();
    $("token").value = "";
    storage()?.setItem(KEY, token);
    dialog.close();
    given(token);
  };
  if (!dialog.open) dialog.showModal();
}

/** A browser that blocks site data throws at the mere mention of its storage. */
function storage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}
