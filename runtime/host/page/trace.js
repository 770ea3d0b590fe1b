// A trace's page: the network, heat maps, and the history of the components that the filter leaves, on one time axis.

const mostLanes = 16;
const chartsAtATime = 12;
const mostHeatMaps = 8;

const histories = element("div");
const filter = element("input", {
  type: "search",
  placeholder: "Filter: desk  cell[3,*]  waiting",
  ariaLabel: "Filter",
});
const cellMarkers = [];

// Charts come some at a time, since there may be thousands. With `folded`, none does until it is asked for.
function addCharts(title, variables, folded = false) {
  if (variables.length === 0) return;
  const waiting = byInterest(variables);
  const cards = element("div");
  const more = button("", () => addSome());
  const offer = () => {
    more.hidden = waiting.length === 0;
    more.textContent = `Show ${Math.min(waiting.length, chartsAtATime)} of ${waiting.length.toLocaleString("en")} more`;
  };
  const addSome = () => {
    for (const variable of waiting.splice(0, chartsAtATime)) addVariableChart(cards, variable);
    offer();
    view.tell();
  };
  histories.append(element("h2", {}, title), cards, more);
  if (folded) offer();
  else addSome();
}

function showHistories() {
  histories.replaceChildren();
  view.dropDetached();
  remember("filter", filter.value);
  const { components, variables, named, processes } = selectionOf(filter.value);
  const inRole = (role) => variables.filter((variable) => variable.role === role);
  for (const mark of cellMarkers) mark(components.length === 1 ? components[0] : null);
  pinned.components = new Set(components.map(({ number }) => number));

  addCharts("Reports", inRole("report"));
  addCharts("Processes that wait at each line", inRole("waiting"));
  if (processes.length > 0) addProcessLanes(histories, processes);
  const lanes = components.filter((component) => component.events.length > 0);
  if (lanes.length > 0) {
    const rest =
      lanes.length > mostLanes
        ? hint(`the first ${mostLanes} of ${counted(lanes.length, "lane")}; filter for others`)
        : "";
    histories.append(element("h2", {}, "Messages and transitions", rest));
    addLanes(histories, lanes.slice(0, mostLanes));
  }
  addCharts("State", inRole("state"));
  addCharts("Private state", inRole("private"), !inRole("private").some((variable) => named.has(variable)));
  if (histories.childElementCount === 0)
    histories.append(element("p", {}, hint("Nothing with a history matches that.")));
  view.tell();
}

function showOnly(path) {
  filter.value = data.components.some((each) => each.path.replace(/\[[^\]]*\]/g, "[*]").startsWith(`${path}.`))
    ? `"${path}" "${path}.*"`
    : `"${path}"`;
  showHistories();
}

const traced = `${counted(data.components.length, "component")} over ${view.format.duration(data.end, Math.min(view.length / 1e4, 1))}`;
setHeading(
  data.model,
  `A trace of ${traced}${data.epoch ? ` from ${timeFormat(1).text(0, 1)}${data.epoch.offset}` : ""}.`,
);
main.append(...data.notices.map(notice));
const grids = findGrids(data.components);
if (grids.length !== 1 || data.components.length > grids[0].cells.length + 1) addNetwork(main, showOnly);
for (const grid of grids.slice(0, mostHeatMaps)) cellMarkers.push(addHeatMap(main, grid, showOnly));
if (grids.length > mostHeatMaps)
  main.append(notice(`only the first ${mostHeatMaps} of ${grids.length} arrays have a heat map`));

filter.value = address.get("filter") ?? "";
filter.addEventListener("input", showHistories);
main.append(
  element("div", { className: "controls toolbar" }, filter, ...view.controls()),
  TimeView.help("Click an event to pin it; n and p step to the next and the previous."),
  histories,
  pinned.panel,
);
showHistories();
if (address.get("event") in events.times) pinned.show(Number(address.get("event")));
else if (grids.length > 0 && view.pinned === null) view.pin(view.placeInView());
