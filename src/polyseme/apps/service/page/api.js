// The service's API. URLs are relative, so that the page also works under a proxy's prefix.

let key = "";
export const useKey = (given) => (key = given.trim());

async function call(path, query = {}, body) {
  const given = Object.entries(query).filter(([, value]) => value !== "" && value !== undefined);
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  const sent = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(`${path}?${new URLSearchParams(given)}`, { headers, ...sent }).catch(() => {
    throw new Error("The service didn't answer. Check that it is still running.");
  });
  if (response.ok) return response.json();
  const { detail } = await response.json().catch(() => ({ detail: `The service answered ${response.status}.` }));
  // The field's path is for programs.
  const message = detail.replace(/^[\w.[\]]+: /, "").replace('with "lang"', "under Language");
  throw Object.assign(new Error(message[0].toUpperCase() + message.slice(1)), { status: response.status });
}

export const options = () => call("v1/options");

export async function tag(passage, { method, to }, top) {
  return (await call(to ? "v1/translate" : "v1/tag", { method, to, top }, [passage]))[0];
}

export async function explain(passage, { method }, { start, end }) {
  const [{ words }] = await call("v1/explain", { method, start, end }, [passage]);
  return words.find((word) => word.start === start && word.end === end);
}

export const synset = (q) => call("v1/lexicon", { q });
