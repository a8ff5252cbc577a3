// A refund that waits for a yes, with no library. Its arguments are TICKET and AMOUNT.

async function sayso(path: string, body?: object) {
  const response = await fetch(`${process.env.SAYSO_URL}/v1/approvals${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${process.env.SAYSO_API_TOKEN}` },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`Sayso answered ${response.status}: ${await response.text()}`);
  return response.json();
}

/** Runs `act` once on a yes, and returns its text. A no gives null, and an error throws. */
async function ifApproved<Args>(id: string, name: string, args: Args, act: (args: Args) => Promise<string>) {
  const path = `/${encodeURIComponent(id)}`;
  let approval = await sayso("", { id, action: { name, args }, decisions: ["approve", "edit", "reject"] });
  while (approval.status === "pending") approval = await sayso(`${path}?wait=30`);
  if (approval.status !== "approved") return null; // not the verdict: every object is truthy
  await sayso(`${path}/claim`, {}); // throws if this yes was spent before
  const text = await act(approval.verdict.args).catch(async (error) => {
    await sayso(`${path}/outcome`, { ok: false, text: String(error) });
    throw error;
  });
  await sayso(`${path}/outcome`, { ok: true, text });
  return text;
}

async function refund({ amount }: { amount: number }) {
  if (amount > 1000) throw new Error("The bank refused it.");
  console.log(`Paid ${amount}.`);
  return `Refunded ${amount}.`;
}

// This stands in for a model's tool call.
const [ticket, amount] = process.argv.slice(2);
const call = { id: "call-1", name: "refund", args: { amount: Number(amount) } };

const receipt = await ifApproved(`${ticket}-${call.id}`, call.name, call.args, refund);
console.log("The model heard:", receipt || "Not approved.");
